package dev.coppice.workspace;

import java.time.Instant;

/** @param id cannot be guessed, so whoever has it was given it */
public record SavedQuery(String id, String owner, String name, String sql, Instant modified) {}
