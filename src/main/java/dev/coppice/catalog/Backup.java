package dev.coppice.catalog;

import dev.coppice.catalog.store.Database;
import dev.coppice.catalog.version.TableHistory;
import dev.coppice.common.DataDirectory;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Table;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * Zips the data directory as it was at one moment, while it stays in use.
 *
 * @param flush writes what is still queued for the database
 * @param copyFile passes a table's file on, and throws if it is damaged
 */
public record Backup(
        DataDirectory directory,
        Database database,
        Catalog catalog,
        Runnable flush,
        BiConsumer<DataFile, OutputStream> copyFile) {

    /** If it fails midway the zip has no index, so a broken backup cannot pass for a whole one. */
    public void writeTo(OutputStream out) throws IOException {
        ZipOutputStream zip = new ZipOutputStream(out);
        zip.setLevel(Deflater.NO_COMPRESSION);
        Path copy = directory.scratch().resolve("backup-" + UUID.randomUUID() + ".zip");
        try (Lease lease = catalog.leaseWhile(() -> {
            flush.run();
            database.copyTo(copy);
        })) {
            try (ZipInputStream files = new ZipInputStream(Files.newInputStream(copy))) {
                for (ZipEntry entry = files.getNextEntry(); entry != null; entry = files.getNextEntry()) {
                    add(directory.root().resolve(entry.getName()), files, zip);
                }
            }
            Set<String> added = new HashSet<>();
            for (Table table : lease.snapshot().allTables().toList()) {
                for (DataFile file : table.files().list()) {
                    if (added.add(file.path())) {
                        add(table, file, zip);
                    }
                }
            }
            for (DataFile file : lease.snapshot().streams().stagedFiles().toList()) {
                addAsItIs(file, zip);
            }
            for (DataFile file : lease.snapshot()
                    .allHistories()
                    .flatMap(TableHistory::keptFiles)
                    .toList()) {
                if (added.add(file.path())) {
                    addAsItIs(file, zip);
                }
            }
        } finally {
            Files.deleteIfExists(copy);
        }
        try (Stream<Path> contents = Files.walk(directory.buckets())) {
            for (Path path : contents.toList()) {
                if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
                    zip.putNextEntry(new ZipEntry(nameOf(path) + "/"));
                } else if (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
                    add(path, zip);
                }
            }
        }
        zip.close();
    }

    private void add(Table table, DataFile file, ZipOutputStream zip) throws IOException {
        zip.putNextEntry(new ZipEntry(nameOf(directory.tables().resolve(file.path()))));
        try {
            copyFile.accept(file, zip);
        } catch (RuntimeException e) {
            throw new IOException(table.id().describe() + " cannot be backed up: " + e.getMessage(), e);
        }
    }

    /** Damage to the past or to a stream, which a reader will still find, must not stand in the way of saving the tables. */
    private void addAsItIs(DataFile file, ZipOutputStream zip) throws IOException {
        Path path = directory.tables().resolve(file.path());
        if (Files.exists(path)) {
            add(path, zip);
        }
    }

    private void add(Path file, ZipOutputStream zip) throws IOException {
        try (InputStream content = Files.newInputStream(file)) {
            add(file, content, zip);
        }
    }

    private void add(Path file, InputStream content, ZipOutputStream zip) throws IOException {
        zip.putNextEntry(new ZipEntry(nameOf(file)));
        content.transferTo(zip);
    }

    private String nameOf(Path path) {
        return directory.root().relativize(path).toString().replace(File.separatorChar, '/');
    }
}
