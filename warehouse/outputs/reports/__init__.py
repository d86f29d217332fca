"""HTML pages for report files and the web app. They read views, and compute no metrics."""
