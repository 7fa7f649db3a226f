package dev.coppice.storage;

import dev.coppice.model.Column;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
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

    private static final List<Encoding> ENCODINGS =
            List.of(Encoding.PLAIN, Encoding.RLE, Encoding.DELTA_BINARY_PACKED, Encoding.RLE_DICTIONARY);

    private final FileSchema schema;
    private final List<FileSchema.Field> fields;
    private final int[] leaves;
    private final List<Piece> pieces;

    /** For each piece, the bytes that are copied of each of the leaves. */
    private final int[][] sizes;

    /** The pieces are of files with one schema. */
    Slice(List<Piece> pieces, List<FileSchema.Field> fields) {
        this.schema = pieces.get(0).footer().schema();
        this.fields = fields;
        this.leaves = fields.stream()
                .flatMapToInt(field -> IntStream.range(field.firstLeaf(), field.endLeaf()))
                .toArray();
        this.pieces = pieces;
        this.sizes = new int[pieces.size()][leaves.length];
        for (int i = 0; i < sizes.length; i++) {
            Piece piece = pieces.get(i);
            Arrays.setAll(sizes[i], column -> piece.bytes(leaves[column]));
        }
    }

    List<Column> columns() {
        return fields.stream().map(FileSchema.Field::column).toList();
    }

    long bytes() {
        return bytes(0, pieces.size());
    }

    private long bytes(int fromPiece, int toPiece) {
        long bytes = 0;
        for (int piece = fromPiece; piece < toPiece; piece++) {
            for (int size : sizes[piece]) {
                bytes += size;
            }
        }
        return bytes;
    }

    void writeTo(OutputStream out) throws IOException {
        out.write(ParquetFileWriter.MAGIC);
        long position = ParquetFileWriter.MAGIC.length;
        List<RowGroup> rowGroups = new ArrayList<>();
        byte[] buffer = {};
        for (int from = 0, to; from < pieces.size(); from = to) {
            to = endOfRowGroup(from);
            int length = (int) bytes(from, to);
            buffer = buffer.length < length ? new byte[length] : buffer;
            rowGroups.add(copy(from, to, buffer, position));
            out.write(buffer, 0, length);
            position += length;
        }
        out.write(footer(rowGroups));
    }

    /** An engine pays for each row group, so pieces are joined, unless one brings a dictionary of its own. */
    private int endOfRowGroup(int from) {
        long bytes = bytes(from, from + 1);
        int rows = pieces.get(from).rows();
        int to = from + 1;
        for (; to < pieces.size() && !hasDictionary(pieces.get(to)); to++) {
            bytes += bytes(to, to + 1);
            rows += pieces.get(to).rows();
            if (bytes > JOINED_BYTES || rows > FileShape.MAX_ROWS) {
                break;
            }
        }
        return to;
    }

    private boolean hasDictionary(Piece piece) {
        for (int leaf : leaves) {
            if (piece.footer().chunk(leaf).dictionaryLength() > 0) {
                return true;
            }
        }
        return false;
    }

    /** Fills the buffer with a row group, column after column, opening each file once. */
    private RowGroup copy(int from, int to, byte[] buffer, long position) throws IOException {
        int[] starts = new int[leaves.length + 1];
        for (int column = 0; column < leaves.length; column++) {
            starts[column + 1] = starts[column];
            for (int piece = from; piece < to; piece++) {
                starts[column + 1] += sizes[piece][column];
            }
        }
        int[] filled = starts.clone();
        long rows = 0;
        for (Piece piece : pieces.subList(from, to)) {
            read(piece, buffer, filled);
            rows += piece.rows();
        }
        List<ColumnChunk> chunks = new ArrayList<>();
        for (int column = 0; column < leaves.length; column++) {
            FileSchema.Leaf leaf = schema.leaf(leaves[column]);
            int length = starts[column + 1] - starts[column];
            long values = leaf.repeated() ? countValues(buffer, starts[column], length) : rows;
            int dictionary = pieces.get(from).footer().chunk(leaves[column]).dictionaryLength();
            chunks.add(chunk(leaf, values, position + starts[column], dictionary, length));
        }
        return new RowGroup(chunks, starts[leaves.length], rows);
    }

    private void read(Piece piece, byte[] buffer, int[] filled) {
        try (RandomAccessFile in = new RandomAccessFile(piece.path().toFile(), "r")) {
            for (int i = 0; i < leaves.length; i++) {
                int column = i;
                filled[column] += read(in, piece, leaves[column], PageChecksums.DICTIONARY, 0, buffer, filled[column]);
                piece.<IOException>forEachRun((from, to) ->
                        filled[column] += read(in, piece, leaves[column], from, to, buffer, filled[column]));
            }
        } catch (IOException e) {
            throw DamagedFileException.unreadable(piece.file(), piece.path(), e);
        }
    }

    /** Reads and checks the pages of a run of blocks, and gives their length. */
    private static int read(RandomAccessFile in, Piece piece, int leaf, int from, int to, byte[] buffer, int at)
            throws IOException {
        Chunk chunk = piece.footer().chunk(leaf);
        int start = from == PageChecksums.DICTIONARY ? chunk.start() : chunk.offset(from);
        int length = chunk.offset(to) - start;
        if (length > 0) {
            in.seek(start);
            in.readFully(buffer, at, length);
            for (int block = from, page = start; block < to; page = chunk.offset(++block)) {
                int pageLength = chunk.offset(block + 1) - page;
                piece.integrity().checkPage(piece.file(), leaf, block, buffer, at + page - start, pageLength);
            }
        }
        return length;
    }

    private static long countValues(byte[] buffer, int start, int length) throws IOException {
        InputStream pages = new ByteArrayInputStream(buffer, start, length);
        long values = 0;
        while (pages.available() > 0) {
            PageHeader header = Util.readPageHeader(pages);
            values += header.isSetData_page_header() ? header.data_page_header.num_values : 0;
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
