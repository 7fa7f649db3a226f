package dev.coppice.bucket;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.DataDirectory;
import dev.coppice.common.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The files behind {@code gs://} paths. Every path is checked, links followed, to lie inside the buckets' folder. */
public final class Buckets {
    private final Path root;

    /** A bucket, a folder or a file. */
    public record Entry(BucketPath path, long size, Instant modified) {}

    public Buckets(DataDirectory directory) {
        try {
            this.root = directory.buckets().toRealPath();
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
            Path file = locate(path);
            return Files.isRegularFile(file) ? List.of(new SourceFile(path.toString(), file)) : List.of();
        }
        String[] ends = path.object().split("\\*", -1);
        Path folder = locate(new BucketPath(path.bucket(), ends[0].substring(0, ends[0].lastIndexOf('/') + 1)));
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        // The dot makes a walk enter a folder that is itself a link.
        try (Stream<Path> walk = Files.walk(folder.resolve("."))) {
            return walk.map(Path::normalize)
                    .filter(file -> Files.isRegularFile(file) && !isHidden(file))
                    .flatMap(file -> nameOf(file).stream())
                    .filter(name -> name.object().startsWith(ends[0])
                            && name.object().substring(ends[0].length()).endsWith(ends[1]))
                    .map(name -> new SourceFile(name.toString(), locate(name)))
                    .sorted(Comparator.comparing(SourceFile::name))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isHidden(Path file) {
        return file.getFileName().toString().startsWith(".");
    }

    public List<Entry> buckets() {
        return entries(root).stream().filter(entry -> entry.path().isFolder()).toList();
    }

    /** What a bucket or a folder holds: folders first, and then by name. */
    public List<Entry> list(BucketPath folder) {
        Path located = locate(folder);
        if (!Files.isDirectory(located)) {
            throw new CoppiceException(Reason.NOT_FOUND, "Not found: URI " + folder);
        }
        return entries(located);
    }

    private List<Entry> entries(Path folder) {
        try (Stream<Path> children = Files.list(folder)) {
            List<Entry> entries = new ArrayList<>();
            for (Path child : children.filter(this::isInside).toList()) {
                BasicFileAttributes attributes = Files.readAttributes(child, BasicFileAttributes.class);
                nameOf(child)
                        .ifPresent(name -> entries.add(new Entry(
                                name,
                                attributes.size(),
                                attributes.lastModifiedTime().toInstant())));
            }
            entries.sort(Comparator.comparing((Entry entry) -> !entry.path().isFolder())
                    .thenComparing(entry -> entry.path().name()));
            return entries;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes a bucket or a folder, and any above it that are missing. */
    public void createFolder(BucketPath folder) {
        if (folder.hasWildcard()) {
            throw CoppiceException.invalid("Invalid folder name: " + folder);
        }
        try {
            Files.createDirectories(locate(folder));
        } catch (IOException e) {
            throw cannotWrite(folder);
        }
    }

    /** Moves a finished file into a bucket, durably, so that nobody ever reads half of it. */
    public void put(BucketPath path, Path finished) {
        if (path.isFolder() || path.hasWildcard()) {
            throw CoppiceException.invalid("Invalid file name: " + path);
        }
        Path target = locate(path);
        try {
            try (FileChannel channel = FileChannel.open(finished, StandardOpenOption.WRITE)) {
                channel.force(true);
            }
            MoreFiles.createParentDirectories(target);
            Files.move(finished, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw cannotWrite(path);
        }
    }

    public void rename(BucketPath from, BucketPath to) {
        try {
            Files.move(locate(from), locate(to));
        } catch (IOException e) {
            throw cannotWrite(to);
        }
    }

    /** Deletes a file, or a folder with all that it holds. A link goes, but not what it points to. */
    public void delete(BucketPath path) {
        Path located = locate(path);
        if (!Files.exists(located)) {
            throw new CoppiceException(Reason.NOT_FOUND, "Not found: URI " + path);
        }
        try {
            MoreFiles.deleteRecursively(located, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw cannotWrite(path);
        }
    }

    private static CoppiceException cannotWrite(BucketPath path) {
        return CoppiceException.invalid(
                "Cannot write " + path + ": a file or a folder is in the way, or the disk refuses it");
    }

    private Path locate(BucketPath path) {
        Path file;
        try {
            file = root.resolve(path.bucket() + "/" + path.object());
        } catch (InvalidPathException e) {
            throw CoppiceException.invalid("Invalid path " + path + ". This system cannot name a file so.");
        }
        Path existing = file;
        while (existing != null && !Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
            existing = existing.getParent();
        }
        if (existing == null || !isInside(existing)) {
            throw new CoppiceException(
                    Reason.ACCESS_DENIED, "Access Denied: File " + path + ": it leads outside the buckets' folder");
        }
        return file;
    }

    private boolean isInside(Path existing) {
        try {
            return existing.toRealPath().startsWith(root);
        } catch (IOException brokenLink) {
            return false;
        }
    }

    /** Empty for a file that was put there by hand under a name that no path can spell. */
    private Optional<BucketPath> nameOf(Path file) {
        List<String> parts = new ArrayList<>();
        root.relativize(file).forEach(part -> parts.add(part.toString()));
        try {
            return Optional.of(
                    BucketPath.parse("gs://" + String.join("/", parts) + (Files.isDirectory(file) ? "/" : "")));
        } catch (CoppiceException unspellable) {
            return Optional.empty();
        }
    }
}
