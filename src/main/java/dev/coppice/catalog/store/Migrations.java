package dev.coppice.catalog.store;

import com.google.common.base.Throwables;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.flywaydb.core.Flyway;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.FileSystemUtils;

/** Brings a catalog to the present format, whose version is the number of the last migration. */
final class Migrations {
    private Migrations() {}

    static Flyway of(CatalogFile file) {
        return Flyway.configure()
                .dataSource(file)
                .javaMigrations(new Format3Migration())
                .load();
    }

    /** Runs those that are pending, and vouches for the outcome. The caller saves it. */
    static CatalogDigest apply(CatalogFile file, boolean rebuildIndexes) {
        if (rebuildIndexes) {
            file.withChecksums(all -> {
                all.rebuildIndexes();
                return all;
            });
        }
        of(file).migrate();
        return CatalogDigest.renew(
                JdbcClient.create(file), file.withChecksums(all -> all.ofAllBut(CatalogDigest.TABLE)));
    }

    /**
     * Migrates a copy, which then takes the file's place in one step. H2's DDL is not transactional and it saves large
     * changes in parts, so a kill would leave the file itself half migrated.
     */
    static void upgrade(CatalogFile file, String fileSystem, boolean rebuildIndexes) {
        Path folder = file.path().resolveSibling("upgrade");
        Path path = folder.resolve(file.path().getFileName());
        try {
            try {
                Files.createDirectories(folder);
                Files.copy(file.path(), path, StandardCopyOption.REPLACE_EXISTING);
                try (CatalogFile copy = new CatalogFile(new CheckedFile(path), fileSystem)) {
                    copy.save(() -> apply(copy, rebuildIndexes), true);
                }
                file.replaceWith(path);
            } finally {
                FileSystemUtils.deleteRecursively(folder);
            }
        } catch (IOException | RuntimeException e) {
            throw new CoppiceException(
                    Reason.INVALID,
                    "The catalog " + file.path() + " could not be upgraded (" + Throwables.getRootCause(e)
                            + "). The earlier release still opens it. An upgrade needs free space of three times its size."
                            + " If it is damaged, restore a backup into an empty folder.",
                    null,
                    e);
        }
    }
}
