package dev.coppice.job.transfer;

import dev.coppice.model.User;
import dev.coppice.transfer.ScratchFile;

/** A file that a user has sent, or is sending. {@code name} is theirs, and is only ever shown. */
public record Upload(String id, User owner, String name, ScratchFile file) {}
