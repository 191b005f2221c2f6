# C5.0 and rpart on one fold. The arguments are the learner, and a file of training and test rows.
# It prints the number of leaves, and then the predicted classes.
arguments <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(arguments[2], stringsAsFactors = TRUE, na.strings = "")
training <- rows[rows$fold == "train", names(rows) != "fold"]
test <- rows[rows$fold == "test", names(rows) != "fold"]
set.seed(0)
if (arguments[1] == "C5.0") {
  model <- C50::C5.0(training[names(training) != "label"], training$label)
  leaves <- model$size
} else {
  grown <- rpart::rpart(label ~ ., training, control = rpart::rpart.control(cp = 0, minsplit = 4, minbucket = 2))
  model <- rpart::prune(grown, grown$cptable[which.min(grown$cptable[, "xerror"]), "CP"])
  leaves <- sum(model$frame$var == "<leaf>")
}
cat(leaves, as.character(predict(model, test, type = "class")))
