package dev.coppice.bucket;

import dev.coppice.access.Access;
import dev.coppice.catalog.Catalog;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.FileSource;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.User;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Lets a user see and change buckets. They are the admins', except that a bucket with a project's name is also
 * for those who may read, or write, all the data in that project.
 */
public final class BucketService {
    private final Buckets buckets;
    private final Catalog catalog;

    public BucketService(Buckets buckets, Catalog catalog) {
        this.buckets = buckets;
        this.catalog = catalog;
    }

    public List<Buckets.Entry> buckets(User user) {
        return buckets.buckets().stream()
                .filter(bucket -> new Access(user, catalog.snapshot())
                        .allowsBucket(Permission.TABLES_GET_DATA, bucket.path().bucket()))
                .toList();
    }

    public List<Buckets.Entry> list(User user, BucketPath folder) {
        return buckets.list(readable(user, folder));
    }

    /** The file or the folder of this name, whichever of them the path spells. */
    public Optional<Buckets.Entry> find(User user, BucketPath path) {
        return buckets.find(readable(user, path));
    }

    public Buckets.Usage usage(User user, BucketPath folder) {
        return buckets.usage(readable(user, folder));
    }

    public List<SourceFile> files(User user, List<String> uris) {
        checkReadable(user, uris);
        return buckets.files(uris);
    }

    /** The file that gives a source's schema, if it names one. */
    public @Nullable SourceFile reference(User user, FileSource source) {
        return source.reference().map(uri -> files(user, List.of(uri)).get(0)).orElse(null);
    }

    public void checkReadable(User user, FileSource source) {
        checkReadable(user, source.uris());
        source.reference().ifPresent(uri -> checkReadable(user, List.of(uri)));
    }

    private void checkReadable(User user, List<String> uris) {
        if (uris.isEmpty()) {
            throw CoppiceException.invalid("At least one source URI is needed");
        }
        uris.forEach(uri -> readable(user, BucketPath.parse(uri)));
    }

    public void createFolder(User user, BucketPath folder) {
        buckets.createFolder(writable(user, folder));
    }

    /** Moves a finished file there, in place of any that has the name. */
    public void put(User user, BucketPath path, Path finished) {
        boolean taken = isTaken(user, path);
        buckets.put(path, finished);
        if (taken) {
            catalog.commit(draft -> draft.audit(user, "Overwrote the file " + path));
        }
    }

    public void delete(User user, BucketPath path) {
        buckets.delete(writable(user, path));
        String kind = path.object().isEmpty() ? "bucket" : path.isFolder() ? "folder" : "file";
        catalog.commit(draft -> {
            draft.audit(user, "Deleted the " + kind + " " + path);
            ProjectId project = new ProjectId(path.bucket());
            if (path.object().isEmpty() && draft.snapshot().exists(project)) {
                draft.setBucketTaken(project, false);
            }
        });
    }

    /** Whether some file matches a path that the user is about to write to. */
    public boolean isTaken(User user, BucketPath path) {
        return !buckets.match(writable(user, path)).isEmpty();
    }

    /** The file that {@link #put} would replace. It refuses a path that no file can have. */
    public Optional<Buckets.Entry> replacedBy(User user, BucketPath file) {
        buckets.checkFileName(writable(user, file));
        return buckets.find(file);
    }

    /** Whether anything has the name that a project's bucket would have. */
    public boolean exists(ProjectId project) {
        return buckets.buckets().stream()
                .anyMatch(bucket -> bucket.path().bucket().equals(project.project()));
    }

    /** Renames the bucket of a project that was shut down, which leaves its files to the admins and frees its name. */
    public BucketPath retire(User user, BucketPath bucket) {
        BucketPath renamed = new BucketPath(
                bucket.bucket() + ".shut-down." + UUID.randomUUID().toString().substring(0, 8), "");
        buckets.rename(bucket, renamed);
        catalog.commit(draft -> draft.audit(user, "Renamed the bucket " + bucket + " to " + renamed));
        return renamed;
    }

    private BucketPath readable(User user, BucketPath path) {
        return checked(user, Permission.TABLES_GET_DATA, path);
    }

    public BucketPath writable(User user, BucketPath path) {
        return checked(user, Permission.TABLES_UPDATE_DATA, path);
    }

    private BucketPath checked(User user, Permission permission, BucketPath path) {
        new Access(user, catalog.snapshot()).checkBucket(permission, path.bucket(), path.toString());
        return path;
    }
}
