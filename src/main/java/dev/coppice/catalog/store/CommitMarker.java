package dev.coppice.catalog.store;

import dev.coppice.common.DataDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.slf4j.LoggerFactory;

/**
 * A commit that the catalog is known to have had on the disk, kept in a file outside it. H2 opens a damaged file at the
 * last commit that it can find, in silence. A commit marker may lag, so it needs no sync, and one that is torn says nothing.
 */
record CommitMarker(long identity, long commits) {
    static final String FILE = "witness";

    static CommitMarker of(CatalogDigest digest) {
        return new CommitMarker(digest.identity(), digest.commits());
    }

    static Optional<CommitMarker> read(DataDirectory directory) {
        Path path = directory.root().resolve(FILE);
        try {
            byte[] bytes = Files.exists(path) ? Files.readAllBytes(path) : new byte[0];
            String text = new String(bytes, StandardCharsets.US_ASCII);
            return Optional.of(text)
                    .filter(whole -> whole.matches("(\\p{XDigit}{16} ){2}\\p{XDigit}{8}\n"))
                    .map(whole -> whole.split(" ", -1))
                    .map(parts -> new CommitMarker(
                            Long.parseUnsignedLong(parts[0], 16), Long.parseUnsignedLong(parts[1], 16)))
                    .filter(marker -> Arrays.equals(marker.bytes(), bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Always as many, so that they are written over the last, which takes no space. */
    byte[] bytes() {
        String numbers = String.format(Locale.ROOT, "%016x %016x ", identity, commits);
        CRC32C checksum = new CRC32C();
        checksum.update(numbers.getBytes(StandardCharsets.US_ASCII));
        return String.format(Locale.ROOT, "%s%08x\n", numbers, checksum.getValue())
                .getBytes(StandardCharsets.US_ASCII);
    }

    void write(DataDirectory directory) {
        try {
            Files.write(directory.root().resolve(FILE), bytes(), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (IOException e) {
            LoggerFactory.getLogger(CommitMarker.class)
                    .warn("Could not note the catalog's last commit: {}", e.toString());
        }
    }
}
