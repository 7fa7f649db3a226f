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
        "x-*.json.gz,, GZIP, NEWLINE_DELIMITED_JSON, GZIP, ','",
        "x.parquet,,, PARQUET, SNAPPY, ','",
        "x.parquet, PARQUET, GZIP, PARQUET, GZIP, ','",
        "x.parquet,, NONE, PARQUET, NONE, ','",
        "x.avro,,, AVRO, NONE, ','",
        "x.avro,, DEFLATE, AVRO, DEFLATE, ','",
        "x.txt, CSV,, CSV, NONE, ','"
    })
    void theNameSettlesWhatIsNotChosen(
            String name, FileFormat chosen, String codec, FileFormat format, String compression, String delimiter) {
        assertThat(FileNames.optionsFor(name, chosen, codec))
                .isEqualTo(new WriteOptions(format, true, delimiter, compression, false));
    }

    @ParameterizedTest
    @CsvSource({
        "x.parquet, CSV,, The name ends in .parquet",
        "x.csv.gz, PARQUET,, The name ends in .csv",
        "x.csv,, GZIP, does not end in .gz",
        "x.csv.gz,, NONE, the compression is None",
        "x.parquet.gz,,, compressed inside",
        "x.avro.gz,,, compressed inside",
        "x.avro,, GZIP, is one of NONE",
        "x.csv,, SNAPPY, is one of NONE",
        "x.orc,,, does not write .orc",
        "x.xlsx, CSV,, does not write .xlsx",
        "x.csv.zip,,, does not write .zip",
        "parquet,,, does not tell the format"
    })
    void aContradictionIsRefused(String name, FileFormat chosen, String codec, String message) {
        assertThatThrownBy(() -> FileNames.optionsFor(name, chosen, codec)).hasMessageContaining(message);
    }
}
