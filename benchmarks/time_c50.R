# Reads the ARFF file that contestants.py writes. Then it answers "rows" with their number, and "fit" with seconds.
path <- commandArgs(trailingOnly = TRUE)[1]
header <- grep("^@attribute", readLines(path, 5000), value = TRUE)
kinds <- ifelse(grepl("numeric$", header), "numeric", "factor")
rows <- read.csv(path, header = FALSE, skip = length(header) + 2, na.strings = "?", colClasses = kinds)
label <- rows[[ncol(rows)]]
rows <- Filter(function(column) length(unique(column)) > 1, rows[-ncol(rows)]) # C5.0 fails on a single category.
invisible(loadNamespace("C50"))
questions <- file("stdin", "r")
while (length(question <- readLines(questions, 1))) {
  if (question == "fit") {
    seconds <- system.time(model <- C50::C5.0(rows, label))[["elapsed"]]
    stopifnot(model$size > 1)
  }
  cat(if (question == "fit") seconds else nrow(rows), "\n")
  flush(stdout())
}
