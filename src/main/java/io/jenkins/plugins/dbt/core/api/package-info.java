/**
 * The JSON resources under {@code /dbt/v1/}, as {@code docs/openapi.yaml} describes them, free of any web framework.
 * Every permission is checked here.
 */
package io.jenkins.plugins.dbt.core.api;
