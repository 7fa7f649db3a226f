package dev.coppice.format.typed;

import dev.coppice.bucket.SourceFile;
import dev.coppice.common.CoppiceException;
import dev.coppice.format.read.ReadAttempt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/** A user's file as it was when it was checked. A library opens it for itself, and may find another by then. */
public record FileVersion(SourceFile file, @Nullable Object key, long size, FileTime modified) {

    public static FileVersion of(SourceFile file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file.path(), BasicFileAttributes.class);
            return new FileVersion(file, attributes.fileKey(), attributes.size(), attributes.lastModifiedTime());
        } catch (IOException e) {
            throw changed(file);
        }
    }

    public void checkCurrent() {
        if (!equals(of(file))) {
            throw changed(file);
        }
    }

    public static CoppiceException changed(SourceFile file) {
        return ReadAttempt.failure(file.name() + " was changed or removed while it was being read. Try again.");
    }
}
