package dev.coppice.format.read;

import dev.coppice.bucket.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;

/** Knows a spreadsheet's file by its first bytes, whatever its name, to say what to do with it. */
public final class Spreadsheets {
    static final int SIGNATURE_BYTES = 8;

    private static final String ZIP = "504b0304";
    private static final String COMPOUND_FILE = "d0cf11e0a1b11ae1";

    private Spreadsheets() {}

    /** Fails if the content, of which it reads the start, is a spreadsheet's. */
    public static void refuse(SourceFile file, InputStream content) throws IOException {
        String start = HexFormat.of().formatHex(content.readNBytes(SIGNATURE_BYTES));
        if (start.startsWith(ZIP) || start.equals(COMPOUND_FILE)) {
            throw ReadAttempt.failure(file.name() + " is a spreadsheet "
                    + (start.startsWith(ZIP)
                            ? "(.xlsx or .ods) or another ZIP archive"
                            : "(.xls) or another Office file")
                    + ". Open it, save the sheet as CSV in UTF-8, and load that.");
        }
    }
}
