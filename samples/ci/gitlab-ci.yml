# Copy to .gitlab-ci.yml in the student's repository, beside the bundle lab.zip.
check:
  image: python:3.12-slim
  timeout: 10 minutes
  script:
    # Set the variable GRADELARK to the address or path of your course's wheel.
    - pip install "${GRADELARK:?}"
    - gradelark check lab.zip --format junit --output report.xml
  artifacts:
    when: always
    reports:
      junit: report.xml
