"""Following a task through any classifier's scores: `taskgaze task fit` and `task track`."""
