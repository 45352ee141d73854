/** The "dbt project" folder: its form, its Save &amp; Test, and what the dashboard changes in Jenkins. */
package io.jenkins.plugins.dbt.project;
