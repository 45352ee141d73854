package io.jenkins.plugins.dbt.core.invocation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status;
import io.jenkins.plugins.dbt.core.source.ParseCache;
import io.jenkins.plugins.dbt.core.source.ParseInputs;
import io.jenkins.plugins.dbt.testing.RealDbt;
import io.jenkins.plugins.dbt.testing.SlotProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each quicker way against plain dbt. */
class ParseAheadTest {
    private static final Window WINDOW =
            new Window(Instant.parse("2027-01-02T02:00:00Z"), Instant.parse("2027-01-02T03:00:00Z"));

    @TempDir
    Path root;

    @Test
    @Tag("slow")
    @Tag(RealDbt.EVERY_VERSION)
    void aRunThatWasParsedAheadIsThatOfPlainDbt() throws IOException {
        Bench bench = Bench.real(root, SlotProject.files());
        Request request = new Request(DbtCommand.parse("build"), WINDOW, false, null, 0);

        assertThat(bench.invoker().parseAhead(request).error())
                .isEqualTo(RealDbt.isAtLeast("2.0") ? "this dbt keeps no parse cache." : null);
        RealDbt.assumeBefore("2.0", "parse cache");
        assertThat(bench.project.resolve("shop.duckdb"))
                .as("no SQL before the slot")
                .doesNotExist();
        assertThat(bench.project.resolve("target"))
                .as("the last run's artifacts are not touched")
                .doesNotExist();

        assertThat(bench.invoke(request).status()).as(bench.seen.console()).isEqualTo(Status.SUCCESS);
        assertThat(bench.seen.console()).contains("was parsed ahead").doesNotContain("Unable to do partial parsing");
        Map<String, JsonNode> ahead = PlainDbt.assertSame(bench, WINDOW);

        assertThat(ahead).hasSize(8);
        assertThat(ahead.get("model.shop.orders").get("relation_name").asText())
                .isEqualTo("\"shop\".\"main_s_03\".\"o_03_03\"");
        assertThat(ahead.get("model.shop.orders").get("compiled_code").asText()).contains("\"in_03\"", "T02:00:00Z");
        assertThat(ParseInputs.of(bench.project, request.command()).slotDoubt()).isNotNull();
    }

    @Test
    @Tag("slow")
    @Tag(RealDbt.EVERY_VERSION)
    void aRunWithConstantVarsIsThatOfPlainDbt() throws IOException {
        Map<String, String> files = SlotProject.files("7");
        files.keySet()
                .removeAll(List.of("macros/names.sql", "snapshots/kept.sql", "models/off.sql", "tests/of_off.sql"));
        files.put(
                "models/hooked.sql",
                "{{ config(post_hook=\"select '{{ var('slot_end') }}'\") }} select * from {{ ref('packaged') }}");
        Bench bench = Bench.real(root, files);
        Files.writeString(
                Files.createDirectories(bench.project.resolve("target")).resolve(ParseCache.FILE), "old");
        Window earlier = new Window(Instant.EPOCH, Instant.parse("2027-01-02T02:00:00Z"));
        bench.invoke(new Request(DbtCommand.parse("parse"), earlier, false, null, 0));

        InvocationResult result = bench.invoke(new Request(DbtCommand.parse("build"), WINDOW, false, null, 0));

        assertThat(result.status()).as(bench.seen.console()).isEqualTo(Status.SUCCESS);
        assertThat(bench.seen.console())
                .contains(RealDbt.isAtLeast("2.0") ? "has left no parse cache" : "refer to its variables")
                .doesNotContain("Unable to do partial");
        RealDbt.assumeBefore("2.0", "parse cache");
        assertThat(PlainDbt.assertSame(bench, WINDOW)
                        .get("model.shop.hooked")
                        .get("compiled_code")
                        .asText())
                .contains("p_03");
    }

    @Test
    @Tag("slow")
    @Tag(RealDbt.EVERY_VERSION)
    void aRunWhoseSlotIsOnlyPrintedIsThatOfPlainDbt() throws IOException {
        RealDbt.assumeBefore("2.0", "parse cache");
        Bench bench = Bench.real(
                root,
                Map.of(
                        "models/inner.sql",
                                "{{ config(materialized='ephemeral') }} select '{{ var('slot_start', '') }}' as a",
                        "models/outer.sql", """
                {{ config(materialized='table', post_hook="update {{ this }} set c = '{{ var('slot_end') }}'") }}
                select *, '{{- var("scheduled_for")[:13] }}' as b, '' as c from {{ ref('inner') }}""",
                        "tests/late.sql", "select * from {{ ref('outer') }} where c <> '{{ var('slot_end') }}'"));
        Request earlier =
                new Request(DbtCommand.parse("parse"), new Window(Instant.EPOCH, Instant.EPOCH), false, null, 0);
        Path cache = Files.createDirectories(bench.project.resolve("target")).resolve(ParseCache.FILE);
        Files.writeString(cache, "old");
        bench.invoke(earlier);
        byte[] parsed = Files.readAllBytes(cache);

        bench.invoke(new Request(DbtCommand.parse("build"), WINDOW, false, null, 0));

        assertThat(bench.seen.console()).contains("only stand in SQL", "PASS=2");
        assertThat(cache).as("nothing was parsed again").hasBinaryContent(parsed);
        assertThat(bench.query("select concat_ws(' ', a, b, c) from \"outer\""))
                .containsExactly("2027-01-02T02:00:00Z 2027-01-02T03 2027-01-02T03:00:00Z");
        PlainDbt.assertSame(bench, WINDOW);
    }

    @Test
    @Tag("slow")
    @Tag(RealDbt.EVERY_VERSION)
    void aFreshWorkspaceIsParsedOnceAndARetryKeepsTheSlotOfConstantVars() throws IOException {
        RealDbt.assumeBefore("2.0", "parse cache");
        Bench bench = Bench.real(
                root,
                Map.of(
                        "models/m.sql",
                        "{{ config(materialized='table') }} select '{{ var('slot_end') }}' as slot from {{ env_var('ROWS') }}"));
        bench.env.put("ROWS", "missing");
        Request earlier = new Request(DbtCommand.parse("parse"), new Window(null, Instant.EPOCH), false, null, 0);
        bench.invoke(earlier);
        bench.invoke(earlier);
        assertThat(bench.seen.console()).doesNotContain("Unable to do partial parsing");

        assertThat(bench.invoke(new Request(DbtCommand.parse("run"), WINDOW, false, null, 0))
                        .status())
                .isEqualTo(Status.FAILED);
        assertThat(bench.seen.console()).contains("refer to its variables");
        bench.env.put("ROWS", "range(1)");
        bench.invoke(new Request(DbtCommand.parse("retry"), earlier.window(), false, null, 0));

        assertThat(bench.query("select slot from m")).containsExactly("2027-01-02T03:00:00Z");
    }
}
