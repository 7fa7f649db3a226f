package dev.coppice.format.parquet;

import dev.coppice.storage.file.FileIO;
import dev.coppice.storage.footer.ForeignFooter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** Rewrites the footer of a temporary Parquet file. */
public final class ParquetFooter {
    private static final int TRAILER_BYTES = 8;

    private ParquetFooter() {}

    /**
     * Changes what some leaves' bytes mean, and drops the statistics that held for their old meaning. DuckDB has no
     * decimal of more than 38 digits, so it reads and writes those as plain bytes.
     */
    public static void relabel(Path file, List<Integer> leaves, Consumer<SchemaElement> change) throws IOException {
        FileMetaData footer = ForeignFooter.readMetadata(FileIO.LOCAL.locate(file));
        List<SchemaElement> fields = footer.schema.stream()
                .filter(element -> element.isSetType() && element.num_children == 0)
                .toList();
        for (int leaf : leaves) {
            change.accept(fields.get(leaf));
            for (RowGroup group : footer.row_groups) {
                ColumnChunk chunk = group.columns.get(leaf);
                chunk.unsetColumn_index_offset();
                chunk.unsetColumn_index_length();
                chunk.meta_data.unsetStatistics();
            }
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Util.writeFileMetaData(footer, bytes);
        BytesUtils.writeIntLittleEndian(bytes, bytes.size());
        bytes.write("PAR1".getBytes(StandardCharsets.US_ASCII));
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            seekFooter(channel);
            bytes.writeTo(Channels.newOutputStream(channel.truncate(channel.position())));
        }
    }

    private static void seekFooter(FileChannel channel) throws IOException {
        long trailer = channel.size() - TRAILER_BYTES;
        int length = BytesUtils.readIntLittleEndian(Channels.newInputStream(channel.position(trailer)));
        channel.position(trailer - length);
    }
}
