"""What every learner, every model and every tree shares. A kind of model adds only what is its own."""
