package dev.coppice.storage.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.apache.hadoop.fs.FSDataInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocationTest {
    @TempDir
    Path root;

    @Test
    void aRangedReadLeavesThePositionAlone() throws IOException {
        Location file = FileIO.LOCAL.locate(root).resolve("f");
        try (OutputStream out = file.create()) {
            out.write(new byte[] {0, 1, 2, 3, -1});
        }
        try (FSDataInputStream in = file.open()) {
            in.seek(1);
            byte[] array = new byte[2];
            in.readFully(3, array);
            ByteBuffer buffer = ByteBuffer.allocate(3).put((byte) 9);
            in.readFully(2, buffer);

            assertThat(array).containsExactly(3, -1);
            assertThat(buffer.array()).containsExactly(9, 2, 3);
            assertThatThrownBy(() -> in.readFully(4, array)).isInstanceOf(EOFException.class);
            assertThat(in.readNBytes(3)).containsExactly(1, 2, 3);
            assertThat(in.read()).isEqualTo(255);
            assertThat(in.read()).isEqualTo(-1);
        }
    }

    @Test
    void aNewFileBringsNoFolderBack() {
        assertThatThrownBy(FileIO.LOCAL.locate(root).resolve("gone/f")::create).isInstanceOf(IOException.class);
        assertThat(root).isEmptyDirectory();
    }

    /** Merely loading {@code Shell} starts a program, or on Windows looks for winutils. */
    @Test
    void hadoopsShellAndLoginAreNeverLoaded() throws IOException, InterruptedException {
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-verbose:class",
                        "-cp",
                        System.getProperty("java.class.path"),
                        EveryCall.class.getName(),
                        root.toString())
                .redirectErrorStream(true)
                .start();
        String loaded = new String(java.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        assertThat(java.waitFor()).isZero();
        assertThat(loaded.lines().filter(line -> line.contains(" org.apache.hadoop.")))
                .anyMatch(line -> line.contains("RawLocalFileSystem"))
                .noneMatch(line -> line.contains("util.Shell ") || line.contains("UserGroupInformation"));
    }

    static final class EveryCall {
        public static void main(String[] arguments) throws IOException {
            Location folder = FileIO.LOCAL.locate(Path.of(arguments[0])).resolve("a/b");
            folder.mkdirs();
            folder.resolve("c").create().close();
            folder.resolve("c").renameTo(folder.resolve("d"));
            folder.resolve("e").moveFrom(folder.resolve("d").localPath());
            folder.resolve("e").open().close();
            folder.list();
            folder.deleteIfEmpty();
            folder.delete();
        }
    }
}
