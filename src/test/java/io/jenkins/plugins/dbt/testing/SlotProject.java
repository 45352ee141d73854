package io.jenkins.plugins.dbt.testing;

import java.util.HashMap;
import java.util.Map;

/** A project that reads the slot's hour in every place where one can. */
public final class SlotProject {
    private static final String HOUR = "{{ var('scheduled_for')[11:13] }}";

    /** The hour is written as HOUR. */
    private static final Map<String, String> FILES = Map.ofEntries(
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

    private SlotProject() {}

    /** @param outsideSql what stands for the hour in the files that are not SQL */
    public static Map<String, String> files(String outsideSql) {
        Map<String, String> files = new HashMap<>(FILES);
        files.replaceAll((name, text) -> text.replace("HOUR", name.endsWith(".sql") ? HOUR : outsideSql));
        return files;
    }

    public static Map<String, String> files() {
        return files(HOUR);
    }
}
