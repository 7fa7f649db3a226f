package dev.coppice.storage;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows of one write that did not fit in memory: sorted runs, one after another in a temporary file. */
final class Spill implements Closeable {
    private static final int WRITE_SIZE = 256 << 10;

    /** What the runs of one merge share for their buffers. */
    private static final int MERGE_BYTES = 4 << 20;

    private static final int SMALLEST_READ = 4 << 10;

    record Run(long start, long end) {}

    private final Folders folders;
    private final Path path;
    private @Nullable OutputStream out;
    private @Nullable RandomAccessFile in;
    private long length;

    Spill(Folders folders) {
        this.folders = folders;
        this.path = folders.temporaryFile("spill");
    }

    Run append(RowBuffer rows) throws IOException {
        if (out == null) {
            out = new BufferedOutputStream(folders.disk().create(path), WRITE_SIZE);
        }
        for (int row = 0; row < rows.size(); row++) {
            out.write(rows.page(row), rows.offset(row), Packed.length(rows.page(row), rows.offset(row)));
        }
        length += rows.packedBytes();
        return new Run(length - rows.packedBytes(), length);
    }

    /** Nothing may be appended afterwards. */
    List<RowCursor> read(List<Run> runs) throws IOException {
        if (in == null && out != null) {
            out.flush();
            in = new RandomAccessFile(path.toFile(), "r");
        }
        List<RowCursor> cursors = new ArrayList<>();
        for (Run run : runs) {
            int readSize = Math.min(WRITE_SIZE, Math.max(SMALLEST_READ, MERGE_BYTES / runs.size()));
            cursors.add(new Reader(Objects.requireNonNull(in), run, readSize));
        }
        return cursors;
    }

    @Override
    public void close() throws IOException {
        try (Closeable written = out;
                Closeable read = in) {
            out = null;
            in = null;
        } finally {
            folders.delete(path);
        }
    }

    private static final class Reader implements RowCursor {
        private final RandomAccessFile file;
        private final long end;
        private long position;
        private byte[] buffer;
        private int filled;
        private int row;
        private int next;

        Reader(RandomAccessFile file, Run run, int readSize) {
            this.file = file;
            this.position = run.start;
            this.end = run.end;
            this.buffer = new byte[(int) Math.min(readSize, end - position)];
        }

        @Override
        public boolean advance() throws IOException {
            row = next;
            if (row == filled && position == end) {
                return false;
            }
            require(Packed.HEADER);
            require(Packed.length(buffer, row));
            next = row + Packed.length(buffer, row);
            return true;
        }

        /** Sees to it that the buffer holds this much of the current row. */
        private void require(int bytes) throws IOException {
            int held = filled - row;
            if (held >= bytes) {
                return;
            }
            byte[] target = bytes > buffer.length ? new byte[bytes] : buffer;
            System.arraycopy(buffer, row, target, 0, held);
            int more = (int) Math.min(target.length - held, end - position);
            file.seek(position);
            file.readFully(target, held, more);
            position += more;
            buffer = target;
            filled = held + more;
            row = 0;
        }

        @Override
        public byte[] bytes() {
            return buffer;
        }

        @Override
        public int offset() {
            return row;
        }
    }
}
