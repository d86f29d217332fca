-- Helper views and macros, which are not part of the public interface.
CREATE SCHEMA IF NOT EXISTS internal;
