"""Generated and bundled data sets, the table reader, coding and scaling."""
