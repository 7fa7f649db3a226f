package dev.coppice.bucket;

import com.google.common.base.CharMatcher;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Reason;
import dev.coppice.storage.file.FileIO;
import dev.coppice.storage.file.Location;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;

/** Keeps the files behind {@code gs://} paths. Each path is checked, links followed, to lie in the buckets' folder. */
public final class Buckets {
    private final FileIO io;
    private final Location root;

    /** Describes a bucket, a folder or a file. */
    public record Entry(BucketPath path, long size, Instant modified) {}

    /** Counts the files in a folder, at any depth. */
    public record Usage(long files, long bytes) {}

    public Buckets(DataDirectory directory) {
        this.io = FileIO.of(directory);
        try {
            this.root = io.locate(directory.buckets().toRealPath());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The files that these paths name, by name within each path. Each must name some. */
    public List<SourceFile> files(List<String> uris) {
        List<SourceFile> files = new ArrayList<>();
        for (String uri : uris) {
            List<SourceFile> matches = match(BucketPath.parse(uri));
            if (matches.isEmpty()) {
                throw new CoppiceException(Reason.NOT_FOUND, "Not found: URI " + uri);
            }
            files.addAll(matches);
        }
        return files.stream().distinct().toList();
    }

    /** The files that a path names. A wildcard spans folders, and passes over hidden files such as .DS_Store. */
    public List<SourceFile> match(BucketPath path) {
        if (!path.hasWildcard()) {
            Location file = locate(path);
            return file.status().filter(FileStatus::isFile).stream()
                    .map(status -> new SourceFile(path.toString(), file, status.getLen()))
                    .toList();
        }
        String[] ends = path.object().split("\\*", -1);
        BucketPath folder = new BucketPath(path.bucket(), ends[0].substring(0, ends[0].lastIndexOf('/') + 1));
        Location located = locate(folder);
        if (!located.isFolder()) {
            return List.of();
        }
        return walk(folder.toString(), located, new BucketPath(path.bucket(), "") + ends[0])
                .filter(file -> !file.path.name().startsWith(".")
                        && file.path.object().substring(ends[0].length()).endsWith(ends[1]))
                .map(file -> new SourceFile(file.path.toString(), locate(file.path), file.size))
                .sorted(Comparator.comparing(SourceFile::name))
                .toList();
    }

    /** The files at any depth whose paths start so. It enters no link to a folder, so it cannot go round in circles. */
    private static Stream<Entry> walk(String uri, Location folder, String prefix) {
        return children(uri, folder).flatMap(child -> {
            String name = child.getPath().getName();
            if (!(uri + name).startsWith(prefix)) {
                return Stream.empty();
            }
            return child.isDirectory()
                    ? walk(uri + name + "/", folder.resolve(name), prefix)
                    : entry(uri, folder, child).filter(entry -> !entry.path.isFolder()).stream();
        });
    }

    /** The file or the folder of this name, whichever of them the path spells. */
    public Optional<Entry> find(BucketPath path) {
        String name = CharMatcher.is('/').trimTrailingFrom(path.toString());
        return locate(path).status().map(status -> describe(name, status));
    }

    public Usage usage(BucketPath folder) {
        LongSummaryStatistics sizes = walk(folder.toString(), locate(folder), "")
                .mapToLong(Entry::size)
                .summaryStatistics();
        return new Usage(sizes.getCount(), sizes.getSum());
    }

    public List<Entry> buckets() {
        return entries(BucketPath.SCHEME, root).stream()
                .filter(entry -> entry.path().isFolder())
                .toList();
    }

    /** What a bucket or a folder holds: folders first, and then by name. */
    public List<Entry> list(BucketPath folder) {
        Location located = locate(folder);
        if (!located.isFolder()) {
            throw new CoppiceException(Reason.NOT_FOUND, "Not found: URI " + folder);
        }
        return entries(folder + (folder.isFolder() ? "" : "/"), located);
    }

    private List<Entry> entries(String uri, Location folder) {
        return children(uri, folder)
                .flatMap(child -> entry(uri, folder, child)
                        .filter(entry ->
                                !child.isSymlink() || io.disk().staysInside(folder.resolve(entry.path.name()), root))
                        .stream())
                .sorted(Comparator.comparing((Entry entry) -> !entry.path().isFolder())
                        .thenComparing(entry -> entry.path().name()))
                .toList();
    }

    private static Stream<FileStatus> children(String uri, Location folder) {
        try {
            return folder.list().stream();
        } catch (FileNotFoundException | InvalidPathException e) {
            throw CoppiceException.invalid(
                    "Cannot list " + uri + ": it was deleted meanwhile, or its name is not in this system's encoding");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Follows a link. Empty for a broken one, and for what was put there by hand under a name that no path spells. */
    private static Optional<Entry> entry(String uri, Location folder, FileStatus child) {
        String name = child.getPath().getName();
        try {
            return (child.isSymlink() ? folder.resolve(name).status() : Optional.of(child))
                    .map(status -> describe(uri + name, status));
        } catch (CoppiceException unspellable) {
            return Optional.empty();
        }
    }

    private static Entry describe(String uri, FileStatus status) {
        return new Entry(
                BucketPath.parse(uri + (status.isDirectory() ? "/" : "")),
                status.getLen(),
                Instant.ofEpochMilli(status.getModificationTime()));
    }

    /** Makes a bucket or a folder, and any above it that are missing. */
    public void createFolder(BucketPath folder) {
        if (folder.hasWildcard()) {
            throw CoppiceException.invalid("Invalid folder name: " + folder);
        }
        try {
            locate(folder).mkdirs();
        } catch (IOException e) {
            throw cannotWrite(folder);
        }
    }

    /** Moves a finished file into a bucket, durably, so that nobody ever reads half of it. */
    public void put(BucketPath path, Path finished) {
        checkFileName(path);
        Location target = locate(path);
        try {
            io.disk().syncFile(io.locate(finished));
            target.parent().mkdirs();
            target.moveFrom(finished);
        } catch (IOException e) {
            throw cannotWrite(path);
        }
    }

    /** Refuses a path that no file can have. */
    void checkFileName(BucketPath path) {
        if (path.isFolder() || path.hasWildcard()) {
            throw CoppiceException.invalid("Invalid file name: " + path);
        }
        if (locate(path).isFolder()) {
            throw cannotWrite(path);
        }
    }

    public void rename(BucketPath from, BucketPath to) {
        try {
            locate(from).renameTo(locate(to));
        } catch (IOException e) {
            throw cannotWrite(to);
        }
    }

    /** Deletes a file, or a folder with all that it holds. A link goes, but not what it points to. */
    public void delete(BucketPath path) {
        Location located = locate(path);
        if (located.status().isEmpty()) {
            throw new CoppiceException(Reason.NOT_FOUND, "Not found: URI " + path);
        }
        try {
            located.delete();
        } catch (IOException e) {
            throw cannotWrite(path);
        }
    }

    private static CoppiceException cannotWrite(BucketPath path) {
        return CoppiceException.invalid(
                "Cannot write " + path + ": a file or a folder is in the way, or the disk refuses it");
    }

    private Location locate(BucketPath path) {
        try {
            Location file = root.resolve(CharMatcher.is('/').trimTrailingFrom(path.bucket() + "/" + path.object()));
            if (io.disk().staysInside(file, root)) {
                return file;
            }
        } catch (IllegalArgumentException e) {
            throw CoppiceException.invalid("Invalid path " + path + ". This system cannot name a file so.");
        }
        throw new CoppiceException(
                Reason.ACCESS_DENIED, "Access Denied: File " + path + ": it leads outside the buckets' folder");
    }
}
