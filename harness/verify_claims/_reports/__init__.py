"""One renderer for each output format. A renderer reads only `Results`."""
