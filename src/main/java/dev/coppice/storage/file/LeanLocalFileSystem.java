package dev.coppice.storage.file;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/**
 * Keeps files on the local disk with the JDK's calls alone. Its parent runs {@code chmod} or {@code winutils} for each
 * new file, turns a full disk into an {@code Error}, and copies what it cannot rename. Here the process's umask decides
 * permissions, and a failure is an {@code IOException} with the system's reason.
 */
final class LeanLocalFileSystem extends RawLocalFileSystem {

    /** It needs no {@code initialize}, which would start a thread for statistics that nobody reads. */
    LeanLocalFileSystem() {
        setConf(new Configuration(false));
    }

    @Override
    public File pathToFile(Path path) {
        return HadoopPaths.toFile(path);
    }

    @Override
    public FSDataInputStream open(Path file, int bufferSize) throws IOException {
        return new FSDataInputStream(new LocalInputStream(pathToFile(file)));
    }

    /** A stream rather than a channel, which would keep a native buffer of its largest write for each thread. */
    @Override
    protected OutputStream createOutputStreamWithMode(Path file, boolean append, @Nullable FsPermission permission)
            throws IOException {
        return new FileOutputStream(pathToFile(file), append);
    }

    @Override
    public boolean mkdirs(Path folder) throws IOException {
        if (!Files.isDirectory(local(folder))) {
            Files.createDirectories(local(folder));
        }
        return true;
    }

    @Override
    public boolean mkdirs(Path folder, FsPermission permission) throws IOException {
        return mkdirs(folder);
    }

    /** In one step, and in place of any file that has the name. */
    @Override
    public boolean rename(Path from, Path to) throws IOException {
        Files.move(local(from), local(to), StandardCopyOption.ATOMIC_MOVE);
        return true;
    }

    /** A link goes, but not what it points to. */
    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        try {
            return Files.deleteIfExists(local(path));
        } catch (DirectoryNotEmptyException e) {
            if (!recursive) {
                throw new PathIsNotEmptyDirectoryException(path.toString());
            }
            MoreFiles.deleteRecursively(local(path), RecursiveDeleteOption.ALLOW_INSECURE);
            return true;
        }
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return status(path, local(path)).orElseThrow(() -> missing(path));
    }

    @Override
    public FileStatus getFileLinkStatus(Path path) throws IOException {
        return status(path, local(path), NOFOLLOW_LINKS).orElseThrow(() -> missing(path));
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        FileStatus own = getFileStatus(path);
        if (!own.isDirectory()) {
            return new FileStatus[] {own};
        }
        List<FileStatus> entries = new ArrayList<>();
        try (DirectoryStream<java.nio.file.Path> folder = Files.newDirectoryStream(local(path))) {
            for (java.nio.file.Path entry : folder) {
                status(HadoopPaths.resolve(path, entry.getFileName().toString()), entry, NOFOLLOW_LINKS)
                        .ifPresent(entries::add);
            }
        }
        return entries.toArray(FileStatus[]::new);
    }

    /** A pipe or a device counts as absent, since reading one may never end. */
    private static Optional<FileStatus> status(Path path, java.nio.file.Path local, LinkOption... options)
            throws IOException {
        try {
            BasicFileAttributes found = Files.readAttributes(local, BasicFileAttributes.class, options);
            if (found.isOther() && !found.isDirectory()) {
                return Optional.empty();
            }
            FileStatus status = new FileStatus(
                    found.size(),
                    found.isDirectory(),
                    1,
                    0,
                    found.lastModifiedTime().toMillis(),
                    path);
            if (found.isSymbolicLink()) {
                status.setSymlink(HadoopPaths.of(local.resolveSibling(Files.readSymbolicLink(local))));
            }
            return Optional.of(status);
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    private java.nio.file.Path local(Path path) {
        return pathToFile(path).toPath();
    }

    private static FileNotFoundException missing(Path path) {
        return new FileNotFoundException(path + " does not exist");
    }
}
