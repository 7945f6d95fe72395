"""What a run hands over: the metadata, the wheels and the report."""
