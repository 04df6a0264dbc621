"""The providers' wire formats. Each reads a request into OpenAI's terms, and writes a reply in its own."""
