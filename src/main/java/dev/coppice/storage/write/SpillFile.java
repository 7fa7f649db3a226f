package dev.coppice.storage.write;

import com.google.common.io.CountingOutputStream;
import dev.coppice.storage.file.Location;
import dev.coppice.storage.file.StorageFolders;
import dev.coppice.storage.parquet.Segment;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;

/** Keeps the segments of one write that do not wait in memory, one after another in a temporary file. */
public final class SpillFile implements Closeable {
    private static final int BUFFER_BYTES = 64 << 10;

    /** Segments that were spilled together. */
    record Extent(long start, long end, int segments) {}

    private final StorageFolders folders;
    private final Location location;
    private @Nullable CountingOutputStream out;

    public SpillFile(StorageFolders folders) {
        this.folders = folders;
        this.location = folders.temporaryFile("spill");
    }

    Extent append(List<Segment> segments) throws IOException {
        if (out == null) {
            out = new CountingOutputStream(location.create());
        }
        long start = out.getCount();
        DataOutputStream data = new DataOutputStream(out);
        for (Segment segment : segments) {
            data.writeInt(segment.rows());
            data.writeLong(segment.weight());
            data.writeInt(segment.packedColumns().size());
            for (byte[] packedColumn : segment.packedColumns()) {
                data.writeInt(packedColumn.length);
                data.write(packedColumn);
            }
        }
        return new Extent(start, out.getCount(), segments.size());
    }

    List<Segment> read(List<Extent> extents) throws IOException {
        List<Segment> segments = new ArrayList<>();
        if (out == null || extents.isEmpty()) {
            return segments;
        }
        out.flush();
        try (FSDataInputStream file = location.open()) {
            for (Extent extent : extents) {
                file.seek(extent.start);
                DataInputStream data = new DataInputStream(
                        new BufferedInputStream(file, (int) Math.min(BUFFER_BYTES, extent.end - extent.start)));
                for (int i = 0; i < extent.segments; i++) {
                    segments.add(readSegment(data));
                }
            }
        }
        return segments;
    }

    private static Segment readSegment(DataInputStream data) throws IOException {
        int rows = data.readInt();
        long weight = data.readLong();
        byte[][] packedColumns = new byte[data.readInt()][];
        for (int column = 0; column < packedColumns.length; column++) {
            packedColumns[column] = new byte[data.readInt()];
            data.readFully(packedColumns[column]);
        }
        return new Segment(rows, weight, List.of(packedColumns));
    }

    @Override
    public void close() throws IOException {
        try (Closeable written = out) {
            out = null;
        } finally {
            folders.delete(location);
        }
    }
}
