package dev.coppice.engine.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Pattern;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

class WorkerJarTest {
    @Test
    void workersHaveOurLibrariesAndOurOwnParquet() {
        SparkSession session = TestCluster.session();
        UDF1<Long, String> probe = id -> Pattern.matches("\\d", id.toString()) + " " + MessageType.class.getName();
        session.udf().register("probe", probe, DataTypes.StringType);

        assertThat(session.sql("SELECT probe(id) FROM range(1)").head().getString(0))
                .isEqualTo("true coppice.org.apache.parquet.schema.MessageType");
        session.stop();
    }
}
