package dev.coppice.model;

import java.time.Instant;

public record Project(ProjectId id, String name, Instant created) {}
