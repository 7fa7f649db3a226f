package dev.coppice.catalog.store;

import com.google.common.base.Throwables;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Decides at start whether the catalog is the one that the data directory last had, and whole. */
final class IntegrityCheck {
    /** An admin makes this file to start with the catalog as it is. It holds for one start, which a setting would not. */
    private static final String CONSENT = "accept-catalog";

    private final DataDirectory directory;
    private final Path file;
    private final Optional<CommitMarker> marker;
    private final boolean consented;

    IntegrityCheck(DataDirectory directory, Path file) {
        this.directory = directory;
        this.file = file;
        this.marker = CommitMarker.read(directory);
        this.consented = Files.exists(directory.root().resolve(CONSENT));
    }

    boolean isConsented() {
        return consented;
    }

    /** Whether there is a file to look into. If not, the way is clear for a new one. */
    boolean hasFile() {
        long length = file.toFile().length();
        // A kill can leave the first of the two blocks that a new file starts with.
        if (length != 0 && length != CheckedFile.BLOCK) {
            return true;
        }
        checkUnused(Files.exists(file) ? "is empty" : "is missing");
        delete(file);
        return false;
    }

    /** @param migrated whether it has any of Coppice's tables */
    void check(boolean migrated, Optional<CatalogDigest> digest, Checksums checksums) {
        if (!migrated) {
            checkUnused("is empty");
        }
        long checksum = checksums.ofAllBut(CatalogDigest.TABLE);
        if (!checksums.indexesAgree()
                || digest.filter(found -> found.checksum() != checksum).isPresent()) {
            refuse("is damaged: it does not match its checksum");
        }
        marker.ifPresent(last -> {
            if (digest.filter(found -> found.identity() != last.identity()).isPresent()) {
                refuse("is damaged, or belongs to another data directory");
            } else if (digest.filter(found -> found.commits() >= last.commits()).isEmpty()) {
                refuse("lacks the latest changes: it is cut short, damaged, or an older copy");
            }
        });
    }

    private void checkUnused(String fault) {
        try (Stream<Path> files = Files.find(
                directory.tables(), 2, (path, attributes) -> path.toString().endsWith(".parquet"))) {
            if (marker.isPresent() || files.findAny().isPresent()) {
                refuse(fault);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void refuse(String fault) {
        if (!consented) {
            throw refusal(fault, "To go on with what it has now, and lose the rest,", null);
        }
        LoggerFactory.getLogger(IntegrityCheck.class).warn("The catalog {}. It is accepted, as was asked.", fault);
    }

    CoppiceException unreadable(Throwable cause) {
        String why =
                Throwables.getRootCause(cause).toString().lines().findFirst().orElse("");
        return refusal(
                "cannot be opened, and may be damaged (" + why + ")",
                "To go on with an older copy of it, or with none, put that in its place and",
                cause);
    }

    private CoppiceException refusal(String fault, String alternative, @Nullable Throwable cause) {
        return new CoppiceException(
                Reason.INVALID,
                "The catalog " + file + " " + fault + ". Nothing was changed. To get your data back, restore a backup"
                        + " into an empty folder. " + alternative + " create the empty file "
                        + directory.root().resolve(CONSENT) + ", and start again.",
                null,
                cause);
    }

    /** Once the catalog has a new digest and a new commit marker. */
    void finish() {
        if (consented) {
            delete(directory.root().resolve(CONSENT));
        }
    }

    private static void delete(Path path) {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
