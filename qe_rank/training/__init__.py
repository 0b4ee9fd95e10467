"""Lightning modules, the data module and callbacks, and the recipe that puts them in a Trainer."""
