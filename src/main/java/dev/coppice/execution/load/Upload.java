package dev.coppice.execution.load;

import dev.coppice.bucket.ScratchFile;
import dev.coppice.metadata.User;

/** Identifies a file that a user has sent, or is sending. {@code name} is theirs, and is only ever shown. */
public record Upload(String id, User owner, String name, ScratchFile file) {}
