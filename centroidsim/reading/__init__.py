"""From a CSV file to a Dataset: the table's layout, then the columns' roles, then the cells."""
