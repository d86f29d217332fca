UPDATE history.snapshot SET is_held = false WHERE list_contains($names, name);
UPDATE history.release SET is_held = false WHERE list_contains($names, name);
