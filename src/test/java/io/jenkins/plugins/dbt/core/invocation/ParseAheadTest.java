package io.jenkins.plugins.dbt.core.invocation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status;
import io.jenkins.plugins.dbt.core.source.ParseCache;
import io.jenkins.plugins.dbt.core.source.ParseInputs;
import io.jenkins.plugins.dbt.core.source.SlotVarSearch;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParseAheadTest {
    private static final Window WINDOW =
            new Window(Instant.parse("2027-01-02T02:00:00Z"), Instant.parse("2027-01-02T03:00:00Z"));

    /** Reads the slot's hour, written as HOUR, in every place where a project can. */
    private static final Map<String, String> PROJECT = Map.ofEntries(
            Map.entry("dbt_project.yml", """
                    name: shop
                    profile: shop
                    on-run-start: "create schema if not exists raw; create table if not exists raw.in_HOUR (id int)"
                    models: {shop: {+schema: "s_HOUR", +post-hook: "select 'HOUR'"}}
                    """),
            Map.entry("packages.yml", "packages: [{local: pkg}]"),
            Map.entry("pkg/dbt_project.yml", "name: pkg"),
            Map.entry("pkg/models/packaged.sql", "{{ config(alias='p_' ~ pkg.hour()) }} select 'HOUR' as id"),
            Map.entry("pkg/macros/hour.sql", "{% macro hour() %}HOUR{% endmacro %}"),
            Map.entry(
                    "macros/names.sql",
                    "{% macro generate_alias_name(alias, node) %}{{ alias or node.name }}_HOUR{% endmacro %}"),
            Map.entry("seeds/countries.csv", "id\n1\n"),
            Map.entry("models/orders.sql", """
                    {{ config(materialized='table' if var('slot_start') is string else 'view') }}
                    select id, '{{ var("slot_start") }}' as a, '{{ env_var("DBT_SLOT_END") }}' as b
                    from {{ source('raw', 'arrivals') }} join {{ ref('countries') }} using (id)"""),
            Map.entry("models/off.sql", "{{ config(enabled=pkg.hour() != '03') }} select 1 as id"),
            Map.entry("models/properties.yml", """
                    sources: [{name: raw, tables: [{name: arrivals, identifier: "in_HOUR"}]}]
                    models:
                      - name: orders
                        config: {alias: "o_HOUR"}
                        columns: [{name: id, data_tests: [{not_null: {config: {where: "id > HOUR"}}}]}]
                    """),
            Map.entry("snapshots/kept.sql", """
                    {% snapshot kept %}
                    {{ config(target_schema='snap_' ~ pkg.hour(), unique_key='id', strategy='check', check_cols='all') }}
                    select 1 as id, 'HOUR' as hour
                    {% endsnapshot %}"""),
            Map.entry("tests/of_off.sql", "select * from {{ ref('off') }}"),
            Map.entry("tests/none.sql", "select * from {{ ref('packaged') }} where id <> 'HOUR'"));

    @TempDir
    Path root;

    @Test
    @Tag("slow")
    @Tag(RealDbt.EVERY_VERSION)
    void aRunThatWasParsedAheadIsThatOfPlainDbt() throws IOException {
        Map<String, String> files = new HashMap<>(PROJECT);
        files.replaceAll((name, text) -> text.replace("HOUR", "{{ var('scheduled_for')[11:13] }}"));
        Bench bench = Bench.real(root, files);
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
        Map<String, String> files = new HashMap<>(PROJECT);
        files.keySet()
                .removeAll(List.of("macros/names.sql", "snapshots/kept.sql", "models/off.sql", "tests/of_off.sql"));
        files.replaceAll((name, text) ->
                text.replace("HOUR", name.endsWith(".sql") ? "{{ var('scheduled_for')[11:13] }}" : "7"));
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

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            true  ; {% if is_incremental() %} where at >= '{{ var("slot_start") }}' {% endif %} {{ this.render() }}
            true  ; select '{{ var('slot_end') }}' as slot_end
            false ; {{ config(alias=var('slot_end')) }}
            false ; {% if var('slot_end') > '2027' %}{{ ref('b') }}{% endif %}
            false ; {{ modules.datetime.date.fromisoformat(var('slot_end')[:10]) }}
            false ; {{ var('slot_end')[5] }}
            false ; {% set name %}{{ var('slot_end') }}{% endset %}{{ ref(name) }}
            false ; {% call set_sql_header(config) %}{{ var('slot_end') }}{% endcall %}
            false ; {% macro hour() %}{{ var('slot_end') }}{% endmacro %}
            false ; {{ config(alias=render("{{ var('slot_end') }}")) }}
            """)
    void theSlotIsOnlyPrintedIfNoValueCanDependOnIt(boolean printed, String sql) throws IOException {
        RealDbt.project(root, Map.of("models/a.sql", sql));

        assertThat(ParseInputs.of(root, DbtCommand.parse("parse")).onlyPrintsSlot())
                .isEqualTo(printed);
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

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            false ; models/a.sql     ; {{ config(alias=hour()) }} {{ var('slot_' ~ side) }}
            true  ; models/a.sql     ; {{ config(enabled=hour() != '03') }}
            true  ; models/a.sql     ; {{ config(enabled=env_var('DBT_SLOT_END') > '2027') }}
            false ; models/a.sql     ; {{ config(enabled=var('region') == 'eu') }}
            true  ; macros/a.sql     ; {% macro default__generate_alias_name(a, b) %}{{ env_var('DBT_SCHEDULED_FOR') }}{% endmacro %}
            true  ; models/a.yml     ; identifier: "{{ var('slot_end') }}"
            true  ; dbt_project.yml  ; on-run-start: "{{ hour() }}"
            true  ; macros/a.sql     ; {# {% macro old() %} #}{% macro generate_alias_name(a, b) %}{{ hour() }}{% endmacro %}
            true  ; macros/a.sql     ; {% macro default__my__cut() %}{{ hour() }}{% endmacro %}{% macro ref() %}{{ my__cut() }}{% endmacro %}
            true  ; models/old/b.sql ; {{ config(alias=hour()) }}
            true  ; tests/noted.sql  ; {{ hour() }}
            true  ; models/a.yml     ; {models: [{name: b, versions: [{v: 1}]}]}
            true  ; snapshots/a.sql  ; {% snapshot a %}{{ hour() }}{% endsnapshot %}
            true  ; macros/a.sql     ; {% macro generate_alias_name(a, b) %}{{ hour() }}{% endmacro %}
            true  ; macros/a.sql     ; {% materialization a %}{{ invocation_args_dict }}{% endmaterialization %}
            """)
    void varsStayConstantOnlyIfModelsAndTestsAloneReadThem(boolean doubt, String file, String text) throws IOException {
        RealDbt.project(
                root,
                Map.of(
                        "macros/hour.sql",
                        "{% macro hour() %}{{ var('slot_end') }}{% endmacro %}",
                        "models/b.sql",
                        "{{ config(alias=var('slot_end')) }}",
                        "tests/a.yml",
                        "data_tests: [{name: noted}]",
                        file,
                        text));

        ParseInputs inputs = ParseInputs.of(root, DbtCommand.parse("parse"));

        assertThat(inputs.readsSlot()).isTrue();
        assertThat(inputs.slotDoubt() != null).as(inputs.slotDoubt()).isEqualTo(doubt);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            false ; models/a.sql                ; {{ modules.datetime.datetime.fromisoformat(var('slot_end')) }} now()
            false ; dbt_packages/p/macros/b.sql ; {% macro unused() %}{{ run_started_at }}{% endmacro %}
            false ; dbt_packages/p/README.md    ; {{ run_started_at }}
            true  ; models/a.sql                ; {{ config(alias='a' ~ run_started_at.day) }}
            true  ; models/a.sql                ; {{ config(enabled=flags.WHICH == 'build') }}
            true  ; models/a.sql                ; {{ config(alias=adapter.dispatch('stamp_' ~ kind)()) }}
            true  ; models/a.sql                ; {{ config(alias=shop['stamp_' ~ kind]()) }}
            true  ; models/a.sql                ; {{ config(tags=env_var('BUILD_NUMBER')) }}
            true  ; models/a.yml                ; identifier: "{{ env_var('A_' ~ target.name) }}"
            true  ; dbt_project.yml             ; {name: shop, models: {+schema: "{{ invocation_id }}"}}
            true  ; dbt_project.yml             ; model-paths: ["../shared"]
            true  ; dbt_packages/p/macros/b.sql ; {% macro default__inner() %}{{ modules.datetime.date.today() }}{% endmacro %}
            true  ; macros/b.sql                ; {%- macro generate_schema_name(a, b) -%}{{ [1, 2] | random }}{%- endmacro -%}
            """)
    void whateverMayBeParsedOtherwiseAtTheSlotIsADoubt(boolean doubt, String file, String text) throws IOException {
        RealDbt.project(
                root,
                Map.of(
                        "models/calls.sql",
                        "{{ outer() }}",
                        "macros/outer.sql",
                        "{% macro outer() %}{{ adapter.dispatch('inner')(env_var('REGION')) }}{% endmacro %}",
                        file,
                        text));

        ParseInputs inputs = ParseInputs.of(root, DbtCommand.parse("parse"));

        assertThat(inputs.doubt() != null).as(inputs.doubt()).isEqualTo(doubt);
        assertThat(doubt || inputs.variables().equals(Set.of("REGION"))).isTrue();
    }

    @Test
    void aCacheServesOnlyItsSlotOutlineCommandAndVariables() throws IOException {
        assertThat(offer("parse", "UNREAD", "x")).contains("was parsed ahead");
        assertThat(offer("parse", "DBT_SCHEDULED_FOR", "later")).isEmpty();
        assertThat(offer("parse", "MODEL", "SQL")).contains("at most the SQL of models has changed");
        assertThat(offer("parse", "MODEL", "{{ config() }}")).contains("takes a full parse");
        assertThat(offer("parse", "REGION", "")).contains("the variable REGION has changed");
        assertThat(offer("parse", "DBT_WARN_ERROR", "1")).contains("the variable DBT_WARN_ERROR has changed");
        assertThat(offer("parse --target prod", "UNREAD", "x")).contains("the command or the profile has changed");
        assertThat(ParseAhead.parseFor(DbtCommand.parse("build --warn-error"))).isEmpty();
    }

    @Test
    void withConstantVarsACacheIsDroppedWhenTheOutlineOrAVariableChanges() throws IOException {
        RealDbt.project(
                root.resolve("project"), Map.of("models/a.sql", "{{ var('slot_end') }} {{ env_var('REGION') }}"));
        Files.writeString(root.resolve(ParseCache.FILE), "old");
        keepsCache("eu", "1");

        assertThat(keepsCache("eu", "2")).as("another slot").isTrue();
        assertThat(keepsCache("us", "2")).isFalse();
        RealDbt.write(
                root.resolve("project"),
                Map.of("models/a.sql", "select {{ var('slot_end') }} {{ env_var('REGION') }}"));
        assertThat(keepsCache("us", "2")).as("other SQL").isTrue();
        RealDbt.write(root.resolve("project"), Map.of("macros/new.sql", ""));
        assertThat(keepsCache("us", "2")).isFalse();
        assertThat(keepsCache("us", "3")).isTrue();
        Files.writeString(root.resolve(ParseCache.FILE), "of another dbt");
        assertThat(keepsCache("us", "3")).isFalse();
        RealDbt.write(root, Map.of("profiles.yml", "shop: {target: prod}"));
        assertThat(keepsCache("us", "3")).as("a profile outside the project").isFalse();
    }

    private boolean keepsCache(String region, String slot) throws IOException {
        Path cache = root.resolve(ParseCache.FILE);
        DbtCommand parse = DbtCommand.parse("parse");
        Map<String, String> env = Map.of("REGION", region, "DBT_SCHEDULED_FOR", slot);
        SlotVarSearch search = new SlotVarSearch(parse, root.resolve("project").toString(), null, env);
        String folder = root.toString();

        ParseCache ahead = new ParseCache(search.projectDir(), folder, parse, env, List.of(folder));

        SlotPassing.Choice choice = new SlotPassing(parse, ahead, search, folder, folder).run();

        boolean kept = Files.exists(cache);
        assertThat(choice.way()).isEqualTo(SlotPassing.Way.WHEN_COMPILED);
        assertThat(choice.log().contains("still takes a full parse")).isNotEqualTo(kept);
        Files.writeString(cache, "cache");
        Objects.requireNonNull(choice.stamp()).run();
        return kept;
    }

    /** The variable {@code MODEL} stands for the text of the project's one model. */
    private String offer(String command, String variable, String value) throws IOException {
        Map<String, String> env = new HashMap<>(Map.of("DBT_SCHEDULED_FOR", "soon", "MODEL", "a"));
        String project = RealDbt.project(root.resolve("project"), Map.of("models/a.sql", "a"))
                .toString();
        new ParseCache(project, root.toString(), DbtCommand.parse("parse"), env, List.of())
                .keep(Files.writeString(root.resolve("made"), "cache"), Set.of("REGION"));
        env.put(variable, value);
        RealDbt.write(Path.of(project), Map.of("models/a.sql", env.get("MODEL")));
        Path target = Files.createTempDirectory(root, "target");

        String line = new ParseCache(project, root.toString(), DbtCommand.parse(command), env, List.of())
                .offerTo(target)
                .log();

        assertThat(Files.exists(target.resolve(ParseCache.FILE))).isEqualTo(line.contains("was parsed ahead"));
        return line;
    }
}
