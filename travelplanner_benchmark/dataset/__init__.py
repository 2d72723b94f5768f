"""From upstream's CSV files to typed rows, a `datasets` builder and a folder for the Hub."""
