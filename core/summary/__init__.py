"""A period's figures. The dashboard, JSON, PDF and workbook only show them."""
