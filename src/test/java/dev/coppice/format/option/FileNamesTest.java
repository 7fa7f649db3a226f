package dev.coppice.format.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileNamesTest {

    @ParameterizedTest
    @CsvSource({
        "x.csv,,, CSV, NONE, ','",
        "x.TSV.GZ,,, CSV, GZIP, '\t'",
        "x-*.json.gz,, true, NEWLINE_DELIMITED_JSON, GZIP, ','",
        "x.parquet,,, PARQUET, SNAPPY, ','",
        "x.parquet, PARQUET, true, PARQUET, GZIP, ','",
        "x.parquet,, false, PARQUET, NONE, ','",
        "x.txt, CSV,, CSV, NONE, ','"
    })
    void theNameSettlesWhatIsNotChosen(
            String name, FileFormat chosen, Boolean gzip, FileFormat format, String compression, String delimiter) {
        assertThat(FileNames.optionsFor(name, chosen, gzip))
                .isEqualTo(new WriteOptions(format, true, delimiter, compression, false));
    }

    @ParameterizedTest
    @CsvSource({
        "x.parquet, CSV,, The name ends in .parquet",
        "x.csv.gz, PARQUET,, The name ends in .csv",
        "x.csv,, true, does not end in .gz",
        "x.csv.gz,, false, the compression is None",
        "x.parquet.gz,,, compressed inside",
        "x.xlsx, CSV,, does not write .xlsx",
        "x.csv.zip,,, does not write .zip",
        "parquet,,, does not tell the format"
    })
    void aContradictionIsRefused(String name, FileFormat chosen, Boolean gzip, String message) {
        assertThatThrownBy(() -> FileNames.optionsFor(name, chosen, gzip)).hasMessageContaining(message);
    }
}
