FROM python:3.12-slim
WORKDIR /src
COPY . .
RUN pip install --no-cache-dir --constraint constraints.txt ".[server,postgres]" \
    && useradd --create-home najimi
USER najimi
WORKDIR /home/najimi
ENV NAJIMI_DATA_DIR=/home/najimi/data
EXPOSE 8000
CMD ["najimi", "serve", "--host", "0.0.0.0"]
