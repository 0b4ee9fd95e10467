name: google/canine-c
