"""The Python that runs in the site's Web Worker, under Pyodide."""
