package io.jenkins.plugins.dbt.core.api;

import static io.jenkins.plugins.dbt.testing.ApiClient.column;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.dbt.core.engine.BuildEnd;
import io.jenkins.plugins.dbt.core.engine.Rig;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.ledger.InvocationTable;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.testing.ApiClient;
import java.io.IOException;
import java.io.InputStream;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiTest extends WithApi {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            GET  | runs?range=soon              |                                       | 400 | "range" cannot be "soon"
            GET  | runs?status=failed,done      |                                       | 400 | "status" cannot be "done"
            GET  | runs?staus=failed            |                                       | 400 | "staus" is unknown
            GET  | runs?from=yesterday          |                                       | 400 | must be an instant
            GET  | runs?limit=1001              |                                       | 400 | from 1 to 1000
            GET  | runs?q=%zz                   |                                       | 400 | not URL-encoded
            GET  | runs?job=nope                |                                       | 404 | no job "nope"
            GET  | runs/99                      |                                       | 404 | no run #99
            GET  | runs/1/artifacts/1/..        |                                       | 404 | has no artifact
            GET  | runs/skip                    |                                       | 405 | takes only POST
            GET  | slots?cron=0+0+30+2+*        |                                       | 400 | never
            POST | runs/skip                    | {'ids': [1,                           | 400 | not valid JSON
            POST | runs/skip                    | [1]                                   | 400 | JSON object
            POST | runs/skip                    | {'ids': []}                           | 400 | 1 to 10,000
            POST | runs/skip                    | {'ids': [1.5]}                        | 400 | run numbers
            POST | runs/skip                    | {'ids': [1, 99]}                      | 404 | no run #99
            POST | runs/cancel                  | {'ids': [1, 2]}                       | 409 | #2 cannot be cancelled
            POST | runs/rerun                   | {'ids': [1, 2]}                       | 409 | slot has not come
            POST | runs/rerun                   | {'ids': [1], 'code': 'latest'}        | 400 | same, current
            POST | runs/retry                   | {'ids': [1]}                          | 409 | Only a failed
            POST | runs                         | {'job': 'a', 'command': 'rm -rf /'}   | 400 | rm
            POST | runs                         | {'job': 'a', 'select': 'x'}           | 400 | "command" is missing
            POST | runs                         | {'job': 'a', 'command': 'deps', 'select': 'x'} | 400 | would be ignored
            POST | backfills                    | {'job': 'a', 'dryrun': true}          | 400 | "dryrun" is unknown
            POST | backfills                    | {'job': 'a'}                          | 400 | "from" is missing
            POST | backfills/cancel             | {'id': 1}                             | 404 | no backfill 1
            """)
    void aBadRequestNamesItsCauseAndChangesNothing(String method, String address, String body, int status, String cause)
            throws IOException {
        rig().job("a", "0 * * * *");
        rig().runUntil("01:00");
        List<Run> before = rig().runs();

        ApiClient.Reply reply = call(method, address, Objects.requireNonNullElse(body, ""));

        assertThat(reply.error()).contains(cause);
        assertThat(reply.status()).isEqualTo(status);
        assertThat(rig().runs()).isEqualTo(before);
        assertThat(rig().queue()).containsExactly(1L);
    }

    @Test
    void aListThatIsReadAgainLeavesOutTheRunsThatHadFinished() throws IOException {
        rig().job("a", "0 * * * *");
        rig().runUntil("01:00");
        call("POST", "runs/skip", "{'ids': [1]}");
        rig().runUntil("01:01");

        JsonNode again = get("runs?changedSince=" + get("runs").get("asOf").asText());

        assertThat(again.get("ids")).hasToString("[2,1]");
        assertThat(ApiClient.column(again.get("runs"), "id")).containsExactly("2");
    }

    @Test
    void aBodyOverAMegabyteIsRefused() throws IOException {
        assertThat(call("POST", "runs/skip", " ".repeat(1 << 21)).status()).isEqualTo(413);
    }

    @Test
    void runsOfUnreadableJobsAreLeftOutBeforeTheLimitAndCannotBeTouched() throws IOException {
        rig().job("open", "0 * * * *");
        rig().job("hidden", "0 * * * *");
        allow("hidden", Viewer.Right.BUILD, Viewer.Right.CANCEL);

        assertThat(column(get("runs?limit=1").get("runs"), "job")).containsExactly("open");
        assertThat(get("runs?limit=1").get("more").asBoolean()).isFalse();
        assertThat(column(get("jobs").get("jobs"), "name")).containsExactly("open");
        for (String address : List.of("runs/2", "runs/2/nodes", "runs/2/log", "runs/2/lineage", "runs?job=hidden")) {
            assertThat(call("GET", address, "").status()).as(address).isEqualTo(404);
        }
        assertThat(call("POST", "runs/skip", "{'ids': [1, 2]}").status()).isEqualTo(404);
        assertThat(rig().runs(RunStatus.SKIPPED)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            runs        | {'job': 'a'}                                                  | BUILD
            runs        | {'job': 'a', 'command': 'test', 'select': 'tag:x'}            | BUILD
            runs        | {'job': 'a', 'command': 'run-operation drop_all'}             | CONFIGURE
            runs        | {'job': 'a', 'command': 'build --target prod'}                | CONFIGURE
            runs        | {'job': 'a', 'command': 'build -s x --full-refresh'}          | CONFIGURE
            runs        | {'job': 'a', 'command': 'build', 'select': '$PASSWORD'}       | CONFIGURE
            runs/rerun  | {'ids': [1]}                                                  | BUILD
            runs/cancel | {'ids': [1]}                                                  | CANCEL
            runs/skip   | {'ids': [1]}                                                  | CANCEL
            jobs/pause  | {'job': 'a'}                                                  | CONFIGURE
            jobs/resume | {'job': 'a'}                                                  | CONFIGURE
            backfills   | {'job': 'a', 'from': '2027-01-01T00:00Z', 'to': '2027-01-01T02:00Z'} | BUILD
            """)
    void eachActionNeedsItsPermission(String address, String body, Viewer.Right needed) throws IOException {
        rig().job("a", "0 * * * *");
        rig().runUntil("01:00");

        allow("a", EnumSet.complementOf(EnumSet.of(needed)).toArray(Viewer.Right[]::new));
        assertThat(call("POST", address, body).error()).contains(needed.title());

        allow("a", Viewer.Right.READ, Viewer.Right.BUILD, needed);
        assertThat(call("POST", address, body).status()).isEqualTo(200);
    }

    @Test
    void aRunTellsWhatItWaitsForHowLongEachPhaseTookAndWhenItMayEnd() throws IOException {
        rig().job("a", "0 * * * *");
        rig().runUntil("02:00");
        assertThat(column(get("runs?status=queued&order=asc").get("runs"), "reason"))
                .containsExactly("No executor", "Waiting for run #1 of the same job.");
        long first = rig().start();
        rig().jumpTo("02:01");
        rig().invoke(first, "build", "02:05", InvocationResult.Status.SUCCESS);
        engine().lifecycle().finish(first, BuildEnd.SUCCESS);

        assertThat(get("runs/" + first).get("phases"))
                .hasToString("{\"waitingMs\":3600000,\"preparingMs\":60000,\"dbtMs\":240000}");
        assertThat(get("runs/" + rig().start()).at("/progress/estimatedEnd").asText())
                .isEqualTo("2027-01-02T02:10:00Z");
    }

    @Test
    void anUnchangedListIsNotSentAgain() throws IOException {
        Api api = new Api(engine());
        Function<String, ApiRequest> request =
                etag -> new ApiRequest("GET", "runs", null, InputStream.nullInputStream(), etag);
        String etag = api.handle(request.apply(null), viewer, this).headers().get("ETag");

        engine().tick();
        assertThat(api.handle(request.apply(etag), viewer, this).status()).isEqualTo(304);
        assertThat(api.handle(request.apply("W/" + etag), viewer, this).status())
                .isEqualTo(304);
        rig().job("a", "0 * * * *");
        assertThat(api.handle(request.apply(etag), viewer, this).status()).isEqualTo(200);
    }

    @Test
    void anArtifactWhoseFileIsGoneIsNotFound() throws IOException {
        long run = engine().starter().runNow(rig().job("a", null), false, "me");
        InvocationTable table = rig().ledger().invocations();
        table.close(table.open(run, "build", "dbt build").id(), Rig.successWith(List.of("manifest.json")));

        assertThat(call("GET", "runs/" + run + "/artifacts/1/manifest.json", "").status())
                .isEqualTo(404);
    }

    @Test
    void aLongLogComesInWholeLinesWithNothingLostBetweenThem() throws IOException {
        rig().job("a", "0 * * * *");
        String log = IntStream.range(0, 150_000)
                .mapToObj(line -> "größe " + line + "\n")
                .collect(Collectors.joining());
        appendToLog(log);

        StringBuilder read = new StringBuilder();
        JsonNode piece = get("runs/1/log?start=0");
        for (; piece.get("more").asBoolean(); piece = get("runs/1/log?start=" + piece.get("next"))) {
            read.append(piece.get("text").asText());
        }

        assertThat(read + piece.get("text").asText()).isEqualTo(log);
        assertThat(get("runs/1/log").get("text").asText()).startsWith("größe ").endsWith("149999\n");
    }
}
