"""A summary becomes charts, a PDF or a workbook."""
