package dev.coppice.storage.file;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.InvalidPathException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.fs.permission.FsPermission;

/** Names a file or a folder, which need not exist, and reads or changes it through Hadoop's {@link FileSystem}. */
public record Location(FileIO io, Path path) {
    private static final int BUFFER_BYTES = 64 << 10;

    /** @param relative names with slashes between them, in which no other character is special */
    public Location resolve(String relative) {
        return new Location(io, HadoopPaths.resolve(path, relative));
    }

    public Location parent() {
        return new Location(io, HadoopPaths.parent(path));
    }

    public String name() {
        return path.getName();
    }

    /** For the engines, which open files by themselves. */
    public java.nio.file.Path localPath() {
        return HadoopPaths.toFile(path).toPath();
    }

    public FSDataInputStream open() throws IOException {
        return fileSystem().open(path, BUFFER_BYTES);
    }

    /** The stream is buffered. The folder must exist, so that a late writer cannot bring back one that was deleted. */
    public OutputStream create() throws IOException {
        FileSystem files = fileSystem();
        return files.createNonRecursive(
                path,
                FsPermission.getFileDefault(),
                EnumSet.of(CreateFlag.CREATE, CreateFlag.OVERWRITE),
                BUFFER_BYTES,
                files.getDefaultReplication(path),
                files.getDefaultBlockSize(path),
                null);
    }

    public void mkdirs() throws IOException {
        check(fileSystem().mkdirs(path), "create");
    }

    public long length() throws IOException {
        return fileSystem().getFileStatus(path).getLen();
    }

    /** Follows links, and is empty if there is nothing to be seen. */
    public Optional<FileStatus> status() {
        try {
            return Optional.of(fileSystem().getFileStatus(path));
        } catch (IOException | InvalidPathException unseen) {
            return Optional.empty();
        }
    }

    public boolean isFolder() {
        return status().filter(FileStatus::isDirectory).isPresent();
    }

    /** Whether it is known to be absent, and not merely out of reach. */
    public boolean isMissing() {
        try {
            fileSystem().getFileStatus(path);
            return false;
        } catch (IOException e) {
            return e instanceof FileNotFoundException;
        }
    }

    /** A folder's entries, in no order. A link is listed as a link. */
    public List<FileStatus> list() throws IOException {
        return List.of(fileSystem().listStatus(path));
    }

    public void renameTo(Location target) throws IOException {
        check(fileSystem().rename(path, target.path), "rename");
    }

    /** Moves a file of this machine here, in place of any other. */
    public void moveFrom(java.nio.file.Path local) throws IOException {
        fileSystem().moveFromLocalFile(HadoopPaths.of(local), path);
    }

    /** Deletes a file, a link, or a folder with all that it holds. It is no fault if there is none. */
    public void delete() throws IOException {
        fileSystem().delete(path, true);
    }

    /** Returns whether it was an empty folder. Trying costs less than listing a full one. */
    public boolean deleteIfEmpty() throws IOException {
        try {
            return fileSystem().getFileLinkStatus(path).isDirectory()
                    && fileSystem().delete(path, false);
        } catch (PathIsNotEmptyDirectoryException e) {
            return false;
        }
    }

    private FileSystem fileSystem() {
        return io.fileSystem();
    }

    private void check(boolean done, String verb) throws IOException {
        if (!done) {
            throw new IOException("Could not " + verb + " " + path);
        }
    }
}
