"""What each part of a report says. Nothing here computes a figure or draws one."""
