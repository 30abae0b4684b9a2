"""Tables in and out: delimited text, workbooks, ARFF and FANN files."""
