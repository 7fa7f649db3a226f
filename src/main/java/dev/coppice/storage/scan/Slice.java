package dev.coppice.storage.scan;

import dev.coppice.metadata.Column;
import dev.coppice.storage.footer.FileSchema;
import dev.coppice.storage.footer.FileSplit;
import dev.coppice.storage.parquet.Codec;
import dev.coppice.storage.parquet.FileShape;
import dev.coppice.storage.parquet.PackedColumn;
import dev.coppice.storage.parquet.PageBytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;

/** A Parquet file of some columns of some blocks, whose compressed pages are copied as they are under a new footer. */
final class Slice {
    /** Small enough to stay in a processor's cache on the way through. */
    private static final int JOINED_BYTES = 2 << 20;

    private static final List<Encoding> ENCODINGS = List.of(
            Encoding.PLAIN,
            Encoding.RLE,
            Encoding.DELTA_BINARY_PACKED,
            Encoding.DELTA_LENGTH_BYTE_ARRAY,
            Encoding.RLE_DICTIONARY);

    private final FileSchema schema;
    private final List<FileSchema.Field> fields;
    private final int[] leaves;
    private final List<FileSplit> splits;

    /** For each split, the most bytes that are copied of each of the leaves. */
    private final int[][] sizes;

    /** The splits are of files with one schema. */
    Slice(List<FileSplit> splits, List<FileSchema.Field> fields) {
        this.schema = splits.get(0).footer().schema();
        this.fields = fields;
        this.leaves = leavesOf(fields);
        this.splits = splits;
        this.sizes = new int[splits.size()][leaves.length];
        for (int i = 0; i < sizes.length; i++) {
            FileSplit split = splits.get(i);
            Arrays.setAll(sizes[i], column -> split.bytes(leaves[column]));
        }
    }

    static int[] leavesOf(List<FileSchema.Field> fields) {
        return fields.stream()
                .flatMapToInt(field -> IntStream.range(field.firstLeaf(), field.endLeaf()))
                .toArray();
    }

    List<Column> columns() {
        return fields.stream().map(FileSchema.Field::column).toList();
    }

    /** At most. A dictionary that splits share is written once. */
    long bytes() {
        return Stream.of(sizes).flatMapToInt(IntStream::of).asLongStream().sum();
    }

    void writeTo(OutputStream out) throws IOException {
        out.write(ParquetFileWriter.MAGIC);
        List<RowGroup> rowGroups = new ArrayList<>();
        Joined joined = new Joined();
        for (int i = 0; i < splits.size(); i++) {
            FileSplit split = splits.get(i);
            try (SplitPageReader source = new SplitPageReader(split)) {
                byte[][] dictionaries = source.dictionaries(leaves);
                if (!joined.takes(split, dictionaries)) {
                    rowGroups.add(joined.moveTo(out));
                }
                joined.add(source, dictionaries);
            }
        }
        rowGroups.add(joined.moveTo(out));
        out.write(footer(rowGroups));
    }

    /** The row group under way. An engine pays for each, so splits are joined, unless their dictionaries differ. */
    private final class Joined {
        private final byte[][] dictionaries = new byte[leaves.length][0];
        private final PageBytes[] pages = new PageBytes[leaves.length];
        private long rows;
        private long bytes;
        private long written;

        Joined() {
            double share = Math.min(1, (double) JOINED_BYTES / bytes());
            for (int column = 0; column < pages.length; column++) {
                int leaf = column;
                pages[column] = new PageBytes();
                pages[column].reserve((int) (share
                                * Stream.of(sizes).mapToLong(each -> each[leaf]).sum())
                        + PackedColumn.SLACK);
            }
        }

        boolean takes(FileSplit split, byte[][] others) {
            boolean fits = bytes < JOINED_BYTES && rows + split.rows() <= FileShape.MAX_ROWS;
            for (int column = 0; fits && column < others.length; column++) {
                fits = others[column].length == 0
                        || dictionaries[column].length == 0
                        || Arrays.equals(others[column], dictionaries[column]);
            }
            return fits || rows == 0;
        }

        void add(SplitPageReader source, byte[][] others) {
            for (int column = 0; column < leaves.length; column++) {
                if (others[column].length > 0) {
                    dictionaries[column] = others[column];
                }
                bytes += source.copyPages(leaves[column], pages[column]);
            }
            rows += source.split().rows();
        }

        /** And starts on the next. */
        RowGroup moveTo(OutputStream out) throws IOException {
            List<ColumnChunk> chunks = new ArrayList<>();
            long start = written;
            for (int column = 0; column < leaves.length; column++) {
                FileSchema.Leaf leaf = schema.leaf(leaves[column]);
                int length = dictionaries[column].length + pages[column].size();
                long values = leaf.repeated() ? countValues(pages[column]) : rows;
                chunks.add(chunk(
                        leaf, values, ParquetFileWriter.MAGIC.length + written, dictionaries[column].length, length));
                out.write(dictionaries[column]);
                out.write(pages[column].array(), 0, pages[column].size());
                written += length;
                dictionaries[column] = new byte[0];
                pages[column].clear();
            }
            RowGroup group = new RowGroup(chunks, written - start, rows);
            rows = 0;
            bytes = 0;
            return group;
        }
    }

    private static long countValues(PageBytes bytes) throws IOException {
        InputStream pages = new ByteArrayInputStream(bytes.array(), 0, bytes.size());
        long values = 0;
        while (pages.available() > 0) {
            PageHeader header = Util.readPageHeader(pages);
            values += header.data_page_header.num_values;
            pages.skipNBytes(header.compressed_page_size);
        }
        return values;
    }

    /** The uncompressed size is only a hint to readers, and no index gives it. */
    private static ColumnChunk chunk(FileSchema.Leaf leaf, long values, long start, int dictionary, int length) {
        ColumnMetaData data = new ColumnMetaData(
                leaf.element().type, ENCODINGS, leaf.path(), Codec.NAME, values, length, length, start + dictionary);
        if (dictionary > 0) {
            data.setDictionary_page_offset(start);
        }
        return new ColumnChunk(0).setMeta_data(data);
    }

    private byte[] footer(List<RowGroup> rowGroups) throws IOException {
        List<SchemaElement> elements = new ArrayList<>();
        elements.add(new SchemaElement("slice").setNum_children(fields.size()));
        fields.forEach(field -> elements.addAll(field.elements()));
        long rows = rowGroups.stream().mapToLong(RowGroup::getNum_rows).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Util.writeFileMetaData(new FileMetaData(1, elements, rows, rowGroups), out);
        BytesUtils.writeIntLittleEndian(out, out.size());
        out.write(ParquetFileWriter.MAGIC);
        return out.toByteArray();
    }
}
