package dev.coppice.format.parquet;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.zip.CRC32;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** Checks the checksums of a Parquet file's pages, which DuckDB ignores. */
final class ParquetPages {
    private final FSDataInputStream file;
    private final byte[] buffer = new byte[1 << 16];

    ParquetPages(FSDataInputStream file) {
        this.file = file;
    }

    /** A writer gives a checksum to all of a chunk's data pages or to none, so the first one can end the search. */
    Optional<String> damageIn(ColumnMetaData chunk) {
        // Some writers give the offset 0 for a dictionary that they lack.
        boolean dictionaryFirst =
                chunk.dictionary_page_offset > 0 && chunk.dictionary_page_offset < chunk.data_page_offset;
        try {
            file.seek(dictionaryFirst ? chunk.dictionary_page_offset : chunk.data_page_offset);
            InputStream pages = new BufferedInputStream(file);
            for (long values = 0; values < chunk.num_values; ) {
                PageHeader header = Util.readPageHeader(pages);
                if (!header.isSetCrc() && values == 0 && valuesIn(header) > 0) {
                    break;
                }
                if (!header.isSetCrc()) {
                    pages.skipNBytes(header.compressed_page_size);
                } else if (header.crc != checksum(pages, header.compressed_page_size)) {
                    return Optional.of("a page does not match its checksum.");
                }
                values += valuesIn(header);
            }
            return Optional.empty();
        } catch (IOException | RuntimeException e) {
            return Optional.of("a page cannot be read.");
        }
    }

    private static int valuesIn(PageHeader header) {
        if (header.isSetData_page_header_v2()) {
            return header.data_page_header_v2.num_values;
        }
        return header.isSetData_page_header() ? header.data_page_header.num_values : 0;
    }

    private int checksum(InputStream pages, int length) throws IOException {
        CRC32 checksum = new CRC32();
        for (int left = length; left > 0; ) {
            int read = pages.read(buffer, 0, Math.min(left, buffer.length));
            if (read < 0) {
                throw new EOFException();
            }
            checksum.update(buffer, 0, read);
            left -= read;
        }
        return (int) checksum.getValue();
    }
}
