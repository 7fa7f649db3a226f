package dev.coppice.engine.spark;

import dev.coppice.common.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.connect.proto.ExecutePlanResponse;
import org.apache.spark.connect.proto.ExecutePlanResponse.ExecutionProgress;
import org.apache.spark.connect.proto.ExecutePlanResponse.ExecutionProgress.StageInfo;
import org.apache.spark.connect.proto.Plan;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.connect.client.SparkConnectClient;
import org.apache.spark.sql.util.CloseableIterator;
import org.sparkproject.org.apache.arrow.memory.BufferAllocator;
import org.sparkproject.org.apache.arrow.memory.RootAllocator;
import org.sparkproject.org.apache.arrow.vector.ValueVector;
import org.sparkproject.org.apache.arrow.vector.ipc.ArrowStreamReader;
import scala.Option;

/** One frame as it runs. It reads the server's responses itself, since the client's own reader hides their progress. */
final class Operation {
    private final Connection connection;
    private final String step;
    private final Progress progress;
    private long waitingSince = System.nanoTime();

    Operation(Connection connection, String step, Progress progress) {
        this.connection = connection;
        this.step = step;
        this.progress = progress;
    }

    /** Ends at the first {@link Parcel} that holds a failure, or soon after the work is asked to stop. */
    <R> List<R> collect(Dataset<byte[]> parcels) throws Exception {
        progress.check();
        SparkConnectClient client = connection.session().client();
        Plan plan = ((org.apache.spark.sql.connect.Dataset<byte[]>) parcels).plan();
        List<R> results = new ArrayList<>();
        // Closing the responses releases the operation, and so stops one that is still running.
        try (CloseableIterator<ExecutePlanResponse> responses = client.execute(plan, Option.empty())) {
            while (responses.hasNext()) {
                ExecutePlanResponse response = responses.next();
                progress.check();
                if (response.hasExecutionProgress()) {
                    follow(response.getExecutionProgress());
                } else if (response.hasArrowBatch()) {
                    valuesIn(response.getArrowBatch()).forEach(parcel -> results.add(Parcel.open(parcel)));
                }
            }
            return results;
        }
    }

    private void follow(ExecutionProgress news) {
        List<StageInfo> open =
                news.getStagesList().stream().filter(stage -> !stage.getDone()).toList();
        if (news.getNumInflightTasks() > 0) {
            connection.noteBusy();
        }
        if (open.isEmpty()) {
            waitingSince = System.nanoTime();
            return;
        }
        connection.checkForWorkers(waitingSince);
        double done = open.stream().mapToLong(StageInfo::getNumCompletedTasks).sum();
        long all = open.stream().mapToLong(StageInfo::getNumTasks).sum();
        // Spark plans a stage only once those before it have run, so the whole is never known.
        int finished = news.getStagesCount() - open.size();
        progress.report(
                step + " on Spark" + (finished == 0 ? "" : ", stage " + (finished + 1)), () -> Math.min(1, done / all));
    }

    private static List<byte[]> valuesIn(ExecutePlanResponse.ArrowBatch batch) {
        List<byte[]> values = new ArrayList<>();
        try (BufferAllocator memory = new RootAllocator();
                ArrowStreamReader reader = new ArrowStreamReader(batch.getData().newInput(), memory)) {
            while (reader.loadNextBatch()) {
                ValueVector column = reader.getVectorSchemaRoot().getVector(0);
                for (int row = 0; row < column.getValueCount(); row++) {
                    values.add((byte[]) column.getObject(row));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return values;
    }
}
